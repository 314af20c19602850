import { Brain, Info, TriangleAlert } from 'lucide-react'
import { type ReactNode, use } from 'react'
import { oneLine } from '#core/text.ts'
import type { MessageItem, NoticeItem, OutputItem } from '#core/transcript/item.ts'
import { bridge } from '../../state/bridge.ts'
import { ScopeContext, useDisclosure } from '../../state/transcript-scope.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { directionOfLines } from '../../ui/direction.ts'
import { formatSize } from '../../ui/format.ts'
import { LongText } from '../../ui/long-text.tsx'
import { Markdown } from '../../visualizers/markdown/markdown.tsx'
import { Images } from '../../visualizers/parts/images.tsx'
import { SkillList } from '../../visualizers/parts/skill-list.tsx'
import { AnsiText } from '../../visualizers/primitives/ansi-text.tsx'
import { OutputPane } from '../../visualizers/primitives/output-pane.tsx'
import { settle, withoutNoise } from '../../visualizers/primitives/terminal-text.ts'
import { ArtifactText } from '../artifacts/artifact-text.tsx'
import { RewindButton, RewoundMark, UndoButton } from '../changes/rewind.tsx'
import { StepLine } from './step-line.tsx'
import { useWholeItem } from './use-items.ts'

function WholeText({ text, isOutput }: { text: string; isOutput: boolean }) {
  return isOutput ? (
    <OutputPane label="The whole text" output={text} />
  ) : (
    <LongText label="The whole text" text={text} />
  )
}

/** Draws a text's preview, and offers the rest if there is more. */
function Clipped({ item, children }: { item: MessageItem | OutputItem | NoticeItem; children: ReactNode }) {
  const [asked = false, ask] = useDisclosure(`whole:${item.id}`)
  const whole = useWholeItem(use(ScopeContext).session, item, asked)
  if (item.fullSize === undefined) return children
  const text = whole?.ok && whole.value.kind !== 'step' ? whole.value.text : undefined
  const isOutput = item.kind === 'stdout' || item.kind === 'stderr'
  return (
    <div className="stack">
      {text === undefined ? (
        <div className={item.kind === 'assistant' || 'artifacts' in item ? undefined : 'clipped'}>{children}</div>
      ) : (
        <WholeText text={text} isOutput={isOutput} />
      )}
      <div className="row">
        <Button aria-expanded={asked} onClick={() => ask(!asked)}>
          {asked ? 'Show less' : `Show all (${formatSize(item.fullSize)})`}
        </Button>
        {text !== undefined && <CopyButton text={text} label="Copy all" />}
        {whole?.ok === false && <span className="error">{whole.error}</span>}
      </div>
    </div>
  )
}

function CopyMessage({ item }: { item: MessageItem }) {
  const { session } = use(ScopeContext)
  async function wholeText(): Promise<string> {
    const whole = await bridge.wholeItem({ session, item: item.id })
    if (!whole.ok) throw new Error(whole.error)
    return whole.value.kind === item.kind ? whole.value.text : item.text
  }
  return <CopyButton text={item.fullSize === undefined ? item.text : wholeText} label="Copy the message" />
}

export function UserMessage({ item }: { item: MessageItem }) {
  // A preview cuts pictures and skills short too, and they are of no use in part.
  const hasExtras = Boolean(item.attachments?.length || item.skills?.length)
  const { session } = use(ScopeContext)
  const loaded = useWholeItem(session, item, hasExtras)
  const whole = loaded?.ok && loaded.value.kind === 'user' ? loaded.value : undefined
  const isCut = whole ? whole.text.length > item.text.length : !hasExtras
  return (
    <article className="user-message stack" aria-label="You">
      {item.text && (
        <div dir={directionOfLines(item.text)}>{isCut ? <Clipped item={item}>{item.text}</Clipped> : item.text}</div>
      )}
      <Images urls={whole?.attachments?.map(({ url }) => url) ?? []} />
      <SkillList title="Activated skills" owner={item.id} skills={whole?.skills ?? []} />
      {hasExtras && loaded?.ok === false && <p className="error">{loaded.error}</p>}
      <RewoundMark item={item.id} />
      <div className="message-actions row">
        {item.text && <CopyMessage item={item} />}
        <RewindButton session={session} item={item} />
      </div>
    </article>
  )
}

export function AssistantMessage({ item }: { item: MessageItem }) {
  return (
    <article className="assistant-message" aria-label="Agent">
      <Clipped item={item}>
        <ArtifactText item={item}>{(text) => <Markdown text={text} />}</ArtifactText>
      </Clipped>
      <div className="message-actions row">
        <CopyMessage item={item} />
      </div>
    </article>
  )
}

export function Thought({ item }: { item: MessageItem }) {
  const [open = false, choose] = useDisclosure(item.id)
  return (
    <div className="step thought">
      <StepLine
        icon={Brain}
        verb={open ? 'Thought' : `Thought: ${oneLine(item.text, 160)}`}
        quiet
        open={open}
        onToggle={choose}
      />
      {open && (
        <div className="step-card muted">
          <Clipped item={item}>
            <Markdown text={item.text} />
          </Clipped>
        </div>
      )}
    </div>
  )
}

export function Output({ item }: { item: OutputItem }) {
  return (
    <div className="output" data-stream={item.kind}>
      {item.kind === 'stderr' && <span className="output-stream small">stderr</span>}
      <Clipped item={item}>
        <ArtifactText item={item}>
          {(text) => (
            <pre>
              <AnsiText text={`${withoutNoise(settle(text))}\n`} />
            </pre>
          )}
        </ArtifactText>
      </Clipped>
    </div>
  )
}

export function Notice({ item }: { item: NoticeItem }) {
  const { session } = use(ScopeContext)
  return (
    <div className="notice" data-level={item.level} data-takeover={item.nextAgent !== undefined}>
      {item.level === 'info' ? <Info /> : <TriangleAlert />}
      <div className="grow">
        <Clipped item={item}>{item.text}</Clipped>
      </div>
      {item.checkpoint && <UndoButton session={session} item={item.id} checkpoint={item.checkpoint} />}
    </div>
  )
}
