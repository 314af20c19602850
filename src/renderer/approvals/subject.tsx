import type { Subject } from '#core/policy/request.ts'
import { count } from '#core/text.ts'
import type { FileChange } from '#core/transcript/tools.ts'
import { Markdown } from '../markdown/markdown.tsx'
import { baseName, relativeTo } from '../ui/format.ts'
import { LongText } from '../ui/long-text.tsx'
import { reveal } from '../ui/reveal.tsx'

export function headingOf(subject: Subject, tool: string, folder: string, agent: string): string {
  switch (subject.kind) {
    case 'command':
      return `Run this command in ${baseName(subject.cwd ?? folder)}?`
    case 'edit':
      return subject.changes.length === 1 ? 'Make this change?' : `Change ${count(subject.changes.length, 'file')}?`
    case 'read':
      return `Let ${agent} read this?`
    case 'web':
      return `Let ${agent} look this up on the web?`
    case 'tool':
    case 'bookkeeping':
      return `Use ${tool}?`
    case 'question':
      return `${agent} has ${subject.questions.length === 1 ? 'a question' : 'some questions'}`
    case 'plan':
      return 'Go ahead with this plan?'
  }
}

function Exact({ label, text }: { label: string; text: string }) {
  const lines = text.split('\n').length
  return (
    <>
      <LongText className="approval-text" label={label} text={text} draw={reveal} />
      {(lines > 4 || text.length > 400) && (
        <p className="muted small">
          {count(lines, 'line')}, {count(text.length, 'character')}. Read it to its end.
        </p>
      )}
    </>
  )
}

function changeText({ path, change, moved_to, diff, old_text, new_text }: FileChange, folder: string): string {
  const signed = (sign: string, text: string | null | undefined) =>
    text
      ? text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line)
      : []
  const heading = `${change} ${relativeTo(folder, path)}${moved_to ? ` → ${relativeTo(folder, moved_to)}` : ''}`
  return [heading, ...(diff ? [diff] : [...signed('- ', old_text), ...signed('+ ', new_text)])].join('\n')
}

/** What is asked, whole, from the driver's own data and never from a parser's. */
export function SubjectView({ subject, folder }: { subject: Subject; folder: string }) {
  switch (subject.kind) {
    case 'command':
      return <Exact label="Command" text={subject.command} />
    case 'edit':
      return <Exact label="Changes" text={subject.changes.map((change) => changeText(change, folder)).join('\n\n')} />
    case 'read':
      return <Exact label="Paths" text={subject.paths.join('\n')} />
    case 'web':
      return <Exact label="Address" text={subject.target} />
    case 'tool':
      return <Exact label="Arguments" text={JSON.stringify(subject.input ?? {}, null, 2)} />
    case 'plan':
      return (
        <section className="approval-text approval-plan" aria-label="Plan">
          <Markdown text={subject.plan} />
        </section>
      )
    case 'question':
    case 'bookkeeping':
      return null
  }
}
