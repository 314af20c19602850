import { BoundedMap } from '#core/bounded-map.ts'
import { textParts } from '#core/transcript/content.ts'
import type { Entry } from '#core/transcript/entry.ts'
import type { Action } from '#core/transcript/tools.ts'
import { failureOf } from './errors.ts'
import { SPAWN_TOOL, type ToolItemOf } from './items.ts'
import type { Turn } from './messages.ts'
import { type At, callEntry, resultEntry } from './steps.ts'
import { THREADS } from './usage.ts'

interface Subagent {
  name?: string
  /** The step that holds its running turn. */
  step?: string
  lastWords?: string
}

export interface Subagents {
  spawn(at: At, call: ToolItemOf<'collabAgentToolCall'>): Entry[]
  /** Newer models start subagents by name, and Codex does not say what they were asked. */
  spawnNamed(at: At, step: string, threadId: string, path: string): Entry[]
  /** For a step that is open already. */
  adopt(threadId: string, step: string): void
  /** The step that a subagent's work belongs in, and the entry that opens it if it had none. */
  enter(ts: string, threadId: string): { parentKey: string; opening: Entry[] }
  /** Notes a subagent's latest message, which becomes the result of its step. */
  said(threadId: string, text: string): void
  endTurn(ts: string, threadId: string, turn: Turn): Entry[]
}

/** Gives each turn of a subagent a step, which lasts until that turn ends and so may outlive the main one. */
export function createSubagents(): Subagents {
  const subagents = new BoundedMap<string, Subagent>(THREADS)
  /** A subagent may speak before the call that starts it has named its thread. */
  let starting: string | undefined
  let followUps = 0

  function task(at: At, step: string, prompt: string, description?: string): Entry {
    const action: Action = { kind: 'TaskAction', prompt, description }
    return callEntry(at, step, SPAWN_TOOL, action, true)
  }

  function outcome(at: At, step: string, status: string | undefined, text: string): Entry {
    const observation = {
      kind: 'TaskObservation',
      is_error: status === 'failed',
      content: textParts(text),
      status,
    } as const
    return resultEntry(at, step, observation, status === 'interrupted')
  }

  return {
    spawn(
      at: At,
      { id, status, prompt = '', receiverThreadIds: [threadId] }: ToolItemOf<'collabAgentToolCall'>,
    ): Entry[] {
      starting = status === 'inProgress' ? id : undefined
      if (starting) return [task(at, id, prompt)]
      if (threadId === undefined) return [outcome(at, id, 'failed', 'The subagent could not be started.')]
      if (!subagents.has(threadId)) subagents.set(threadId, { step: id })
      return []
    },

    spawnNamed(at: At, step: string, threadId: string, path: string): Entry[] {
      const name = path.slice(path.lastIndexOf('/') + 1)
      subagents.set(threadId, { name, step })
      return [task(at, step, '', name)]
    },

    adopt(threadId: string, step: string): void {
      subagents.set(threadId, { step })
    },

    enter(ts: string, threadId: string): { parentKey: string; opening: Entry[] } {
      const subagent = subagents.get(threadId) ?? { step: starting }
      subagents.set(threadId, subagent)
      if (subagent.step) return { parentKey: subagent.step, opening: [] }
      subagent.step = `follow-up-${++followUps}`
      return { parentKey: subagent.step, opening: [task({ ts }, subagent.step, '', subagent.name ?? 'Follow-up')] }
    },

    said(threadId: string, text: string): void {
      const subagent = subagents.get(threadId)
      if (subagent) subagent.lastWords = text
    },

    endTurn(ts: string, threadId: string, { status, error }: Turn): Entry[] {
      const { name, step, lastWords = '' } = subagents.get(threadId) ?? {}
      subagents.set(threadId, { name })
      return step ? [outcome({ ts }, step, status, status === 'failed' ? failureOf(error).message : lastWords)] : []
    },
  }
}
