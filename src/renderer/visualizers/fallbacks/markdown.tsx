import { isRecord } from '#core/json.ts'
import { defineVisualizer } from '../define.ts'
import type { ActionEvent, ObservationEvent } from '../events.ts'
import { Arguments } from '../parts/arguments.tsx'
import { LiveTail, Outcome } from '../parts/outcome.tsx'

const ENVELOPE = ['kind', 'native_kind', 'is_error', 'content']

const fieldsOf = (inner: object, skipped: string[]) =>
  Object.entries(inner).filter(([name, value]) => !skipped.includes(name) && value !== undefined && value !== null)

function argumentsOf(event: ActionEvent | undefined): unknown {
  if (!event) return undefined
  const { action } = event
  const data = action.kind === 'OtherAction' ? action.data : Object.fromEntries(fieldsOf(action, ['kind']))
  return isRecord(data) && Object.keys(data).length === 0 ? undefined : (data ?? undefined)
}

/** All that the result says is in fields of its own, which only JSON would show. */
function isOnlyData(event: ObservationEvent | undefined): boolean {
  return event?.observation.content.length === 0 && fieldsOf(event.observation, ENVELOPE).length > 0
}

/** Any tool, readably: its arguments by name, and its result as Markdown. */
export const markdown = defineVisualizer({
  id: 'markdown',
  matches: ({ action, observation }) =>
    !isOnlyData(observation) && (argumentsOf(action) !== undefined || Boolean(observation?.observation.content.length)),
  Body: ({ action, observation, progress, children }) => (
    <>
      <Arguments data={argumentsOf(action)} />
      {children}
      <LiveTail progress={progress} />
      <Outcome result={observation?.observation} prose />
    </>
  ),
})
