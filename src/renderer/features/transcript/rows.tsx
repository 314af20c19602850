import { useAtomValue } from 'jotai'
import { ChevronDown, ChevronRight } from 'lucide-react'
import { memo, use, useMemo } from 'react'
import { ErrorBoundary } from 'react-error-boundary'
import type { Item, ItemId } from '#core/transcript/item.ts'
import { disclosedAtom, disclosureKey, ScopeContext, useDisclosure } from '../../state/transcript-scope.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'
import { formatDuration } from '../../ui/format.ts'
import { Refusals } from '../sandbox/refusals.tsx'
import { MatchExcerpt } from '../search/excerpt.tsx'
import { describeGroup, foldItems, type Row } from './fold.ts'
import { AssistantMessage, Notice, Output, Thought, UserMessage } from './messages.tsx'
import { Step } from './step.tsx'
import { StepLine } from './step-line.tsx'
import { TurnEnd } from './turn-end.tsx'
import { useItems } from './use-items.ts'

export const keyOf = (row: Row): string => (row.kind === 'group' ? row.key : row.id)

export function useRows(session: string, items: readonly Item[]): Row[] {
  const disclosed = useAtomValue(disclosedAtom)
  return useMemo(
    () => foldItems(items, (row) => disclosed.get(disclosureKey(session, row))),
    [items, disclosed, session],
  )
}

/** What happened inside a step, such as a subagent's own work. */
function Inside({ parent }: { parent: ItemId }) {
  const { session } = use(ScopeContext)
  const { list, state } = useItems(session, parent)
  const rows = useRows(session, state.rows)
  return (
    <div className="inside">
      {state.hasOlder && (
        <Button look="quiet" onClick={list.loadOlder}>
          Show earlier steps
        </Button>
      )}
      {rows.map((row) => (
        <RowView key={keyOf(row)} row={row} />
      ))}
      {state.hasNewer && (
        <Button look="quiet" onClick={list.loadNewer}>
          Show later steps
        </Button>
      )}
      {state.error && <p className="error">{state.error}</p>}
    </div>
  )
}

function Group({ row }: { row: Row & { kind: 'group' } }) {
  const [, choose] = useDisclosure(row.key)
  const ms = row.steps.reduce((sum, step) => sum + (step.durationMs ?? 0), 0)
  return (
    <StepLine
      icon={row.open ? ChevronDown : ChevronRight}
      verb={describeGroup(row.steps)}
      quiet
      open={row.open}
      onToggle={choose}
    >
      {formatDuration(ms)}
      <Dot tone="ok" label="done" />
    </StepLine>
  )
}

function draw(item: Item) {
  switch (item.kind) {
    case 'user':
      return <UserMessage item={item} />
    case 'assistant':
      return <AssistantMessage item={item} />
    case 'thinking':
      return <Thought item={item} />
    case 'stdout':
    case 'stderr':
    case 'diff':
      return <Output item={item} />
    case 'notice':
      return item.refusal ? <Refusals refusals={[item.refusal]} /> : <Notice item={item} />
    case 'step':
      return <Step step={item}>{item.children ? <Inside parent={item.id} /> : null}</Step>
    case 'turn':
      return <TurnEnd item={item} />
  }
}

const UNDRAWABLE = <p className="error">This could not be drawn. The raw log has it.</p>

const ItemView = memo(({ item, grouped }: { item: Item; grouped: boolean }) => (
  <div className={grouped ? 'item grouped' : 'item'} data-item={item.id}>
    <ErrorBoundary fallback={UNDRAWABLE} resetKeys={[item]}>
      {draw(item)}
    </ErrorBoundary>
    <MatchExcerpt under={item.id} />
  </div>
))

export function RowView({ row }: { row: Row }) {
  return row.kind === 'group' ? <Group row={row} /> : <ItemView item={row.item} grouped={row.grouped} />
}
