import { type ReactNode, useMemo } from 'react'
import type { Subject } from '#core/policy/request.ts'
import { count } from '#core/text.ts'
import type { FileChange } from '#core/transcript/tools.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'
import { baseName, relativeTo } from '../../ui/format.ts'
import { LongText } from '../../ui/long-text.tsx'
import { reveal } from '../../ui/reveal.tsx'
import { ChangeView } from '../../visualizers/file-editor/change-view.tsx'
import { Markdown } from '../../visualizers/markdown/markdown.tsx'

/** More than this may not all be in sight in a small window. */
const GLANCE = { lines: 4, chars: 400 }

/** The agent chooses this folder, so its name alone must not make it look like the session's. */
function placeOf(cwd: string, folder: string, name = baseName(folder)): string {
  return cwd === folder ? name : relativeTo(folder, cwd)
}

export function headingOf(
  subject: Subject,
  tool: string,
  folder: string,
  agent: string,
  folderName?: string,
): ReactNode {
  switch (subject.kind) {
    case 'command':
      return <>Run this command in {reveal(placeOf(subject.cwd ?? folder, folder, folderName))}?</>
    case 'edit':
      return subject.changes.length === 1 ? 'Make this change?' : `Change ${count(subject.changes.length, 'file')}?`
    case 'read':
      return `Let ${agent} read this?`
    case 'web':
      return subject.connection ? 'Let the sandbox connect to this host?' : `Let ${agent} look this up on the web?`
    case 'tool':
    case 'bookkeeping':
      return <>Use {reveal(tool)}?</>
    case 'question':
      return `${agent} has ${subject.questions.length === 1 ? 'a question' : 'some questions'}`
    case 'form':
      return subject.server ? <>The MCP server {reveal(subject.server)} asks</> : `${agent} asks`
    case 'plan':
      return 'Go ahead with this plan?'
  }
}

function Exact({ label, text }: { label: string; text: string }) {
  const lines = text.split('\n').length
  return (
    <>
      <LongText className="approval-text" label={label} text={text} draw={reveal} />
      {(lines > GLANCE.lines || text.length > GLANCE.chars) && (
        <p className="muted small">
          {count(lines, 'line')}, {count(text.length, 'character')}. Read it to its end.
        </p>
      )}
    </>
  )
}

function Changes({ label, changes }: { label: string; changes: readonly FileChange[] }) {
  return (
    <section className="approval-changes stack" aria-label={label}>
      {changes.map((change, index) => (
        <ChangeView key={index} change={change} named exact />
      ))}
      {changes.some(({ everywhere }) => everywhere) && (
        <p className="callout">Every occurrence in the file is replaced.</p>
      )}
    </section>
  )
}

interface Props {
  subject: Subject
  session: string
  folder: string
  name(region: string): string
}

/** What is asked, whole, from the driver's own data and never from a parser's. */
export function SubjectView({ subject, session, folder, name }: Props) {
  const scope = useMemo(() => ({ session, folder, waiting: new Set<string>() }), [session, folder])
  switch (subject.kind) {
    case 'command':
      return <Exact label={name('Command')} text={subject.command} />
    case 'edit':
      return (
        <ScopeContext value={scope}>
          <Changes label={name('Changes')} changes={subject.changes} />
        </ScopeContext>
      )
    case 'read':
      return <Exact label={name('Paths')} text={subject.paths.join('\n')} />
    case 'web':
      return <Exact label={name(subject.connection ? 'Host' : 'Address')} text={subject.target} />
    case 'tool':
      return <Exact label={name('Arguments')} text={JSON.stringify(subject.input ?? {}, null, 2)} />
    case 'plan':
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        <section className="approval-text approval-plan" aria-label={name('Plan')} tabIndex={0}>
          <Markdown text={subject.plan} />
        </section>
      )
    case 'form':
      return (
        <>
          <p className="form-message" dir="auto">
            {subject.message}
          </p>
          {subject.url && <Exact label={name('Address')} text={subject.url} />}
        </>
      )
    case 'question':
    case 'bookkeeping':
      return null
  }
}
