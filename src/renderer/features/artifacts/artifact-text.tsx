import { Fragment, type ReactNode, use } from 'react'
import type { Item, MessageItem, OutputItem, StepItem } from '#core/transcript/item.ts'
import { useAgent, useSession } from '../../state/sessions.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'
import { useItems } from '../transcript/use-items.ts'
import { ArtifactCard } from './artifact-card.tsx'
import { type ParsedMessage, useMessageParser } from './use-message-parser.ts'

interface Props {
  item: MessageItem | OutputItem
  /** Draws one part of the visible text. */
  children(text: string): ReactNode
}

function WithCards({ item, children, parsed: { text, artifacts } }: Props & { parsed: ParsedMessage }) {
  const { session, hasArtifacts = false } = use(ScopeContext)
  const { list, state } = useItems(session, item.id)
  const held = item.artifacts ?? []
  // An addon's parser may have reworded the text. What main carried out is shown all the same, after it.
  const places = [...artifacts, ...held.slice(artifacts.length).map(({ title }) => ({ title, offset: text.length }))]
  const prose = (from = 0, to = text.length) => {
    const part = text.slice(from, to).replace(/^\n+/, '').trimEnd()
    return part && children(part)
  }
  const isOf =
    (key: string) =>
    (row: Item): row is StepItem =>
      row.kind === 'step' && row.artifact?.key === key
  return (
    <>
      {prose(0, places[0]?.offset)}
      {places.map(({ title, offset }, index) => (
        <Fragment key={index}>
          <ArtifactCard
            title={held[index]?.title ?? title}
            actions={held[index] && state.rows.filter(isOf(held[index].key))}
            hasWorkbench={hasArtifacts}
            onEarlier={state.hasOlder ? list.loadOlder : undefined}
          />
          {prose(offset, places[index + 1]?.offset)}
        </Fragment>
      ))}
      {state.error && <p className="error">{state.error}</p>}
    </>
  )
}

function Parsed({ item, children }: Props) {
  const session = useSession(use(ScopeContext).session)
  const { conversational } = useAgent(session?.agent ?? '', session?.id)
  const resting = session?.status === 'idle' || session?.status === 'failed'
  const parsed = useMessageParser(item, resting || (!conversational && session?.status === 'background'))
  if (parsed.artifacts.length === 0 && !item.artifacts) return children(parsed.text)
  return (
    <WithCards item={item} parsed={parsed}>
      {children}
    </WithCards>
  )
}

/** An agent's text, with a card in place of each artifact. For an agent without artifacts, it is only the text. */
export function ArtifactText({ item, children }: Props) {
  const { hasArtifacts } = use(ScopeContext)
  const mayHoldSome = item.artifacts || (hasArtifacts && item.kind === 'assistant')
  return mayHoldSome ? <Parsed item={item}>{children}</Parsed> : children(item.text)
}
