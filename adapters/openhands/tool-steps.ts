import { BoundedMap } from '#core/bounded-map.ts'
import type { Entry } from '#core/transcript/entry.ts'
import type { Action, Observation } from '#core/transcript/tools.ts'
import type { EventOf } from './events.ts'
import { actionOf, observationOf, patchOf } from './tools.ts'

/** More actions than this without an observation will never get one. */
const OPEN_ACTIONS = 1000
const UNNAMED = 'a tool'

type Answer = EventOf<'ObservationEvent' | 'UserRejectObservation' | 'AgentErrorEvent'>

export function callEntry(toolUseId: string, name: string, action: Action, ts: string): Entry {
  return { kind: 'tool_call', ts, toolUseId, name, input: undefined, action }
}

export function resultEntry(toolUseId: string, toolName: string, observation: Observation, ts: string): Entry {
  return { kind: 'tool_result', ts, toolUseId, toolName, content: '', isError: observation.is_error, observation }
}

function observationIn(event: Answer, toolName: string): Observation {
  switch (event.kind) {
    case 'ObservationEvent':
      return observationOf(event.observation, toolName)
    case 'UserRejectObservation':
      return {
        kind: event.kind,
        is_error: true,
        content: event.rejection_reason,
        rejection_source: event.rejection_source,
      }
    case 'AgentErrorEvent':
      return { kind: 'AgentErrorObservation', is_error: true, content: event.error }
  }
}

/** A step is named by its action event's id, because models hand out the same tool call id again and again. */
export function createToolSteps(newKey: () => string) {
  const openNames = new BoundedMap<string, string>(OPEN_ACTIONS)
  const newestByCallId = new BoundedMap<string, string>(OPEN_ACTIONS)

  function actionIdOf({ action_id, tool_call_id }: Answer): string | undefined {
    const candidates = [action_id, tool_call_id && newestByCallId.get(tool_call_id)]
    return candidates.find((id) => id !== undefined && openNames.has(id))
  }

  return {
    call(event: EventOf<'ActionEvent'>, ts: string): Entry[] {
      const id = event.id || newKey()
      const name = event.tool_name || event.action?.kind || UNNAMED
      openNames.set(id, name)
      if (event.tool_call_id) newestByCallId.set(event.tool_call_id, id)
      const action = actionOf(event, name)
      const entries = [callEntry(id, name, action, ts)]
      // Its observation says nothing, so exports often leave it out.
      if (action.kind === 'FinishAction') {
        entries.push(resultEntry(id, name, { kind: 'FinishObservation', is_error: false, content: [] }, ts))
      }
      return entries
    },

    answer(event: Answer, ts: string): Entry[] {
      // With no action to join, it is a step of its own, and never replaces another's result.
      const id = actionIdOf(event) ?? newKey()
      const name = openNames.get(id) ?? (event.tool_name || UNNAMED)
      openNames.delete(id)
      const patch = event.kind === 'ObservationEvent' ? patchOf(event.observation) : undefined
      return [...(patch ? [callEntry(id, name, patch, ts)] : []), resultEntry(id, name, observationIn(event, name), ts)]
    },

    /** An unknown event is shown as a finished step, which is what addons can draw. */
    other({ nativeKind, data }: EventOf<'other'>, ts: string): Entry[] {
      const id = newKey()
      return [
        callEntry(id, nativeKind, { kind: 'OtherAction', native_kind: nativeKind, data }, ts),
        resultEntry(
          id,
          nativeKind,
          { kind: 'OtherObservation', native_kind: nativeKind, is_error: false, content: [] },
          ts,
        ),
      ]
    },
  }
}
