import type { Entry } from '#core/transcript/entry.ts'
import type { SubagentLink } from '../history-line.ts'
import type { ToolUseBlock } from './messages.ts'

const SPAWNING_TOOL = /^(?:Agent|Task)$/

/** Finds the step that a subagent's records belong in. One whose step is over, or unknown, gets a stand-in. */
export function createSubagentPlaces(isInBackground: (call: string) => boolean) {
  /** This turn's calls that have no result yet, and their tools. */
  const unanswered = new Map<string, string>()
  let standIn: { subagent: string | undefined; step: string } | undefined
  let standIns = 0

  function leave(ts: string): Entry[] {
    if (!standIn) return []
    const toolUseId = standIn.step
    standIn = undefined
    const observation = { kind: 'TaskObservation' as const, is_error: false, content: [] }
    return [{ kind: 'tool_result', ts, toolUseId, content: '', isError: false, observation }]
  }

  /** Early releases wrote a subagent's records into the conversation's own file, and did not say whose they were. */
  const latestSpawn = () => [...unanswered].findLast(([, tool]) => SPAWNING_TOOL.test(tool))?.[0]

  return {
    called: ({ id, name }: ToolUseBlock) => void unanswered.set(id, name),
    answered: (call: string) => void unanswered.delete(call),
    endTurn: () => unanswered.clear(),
    /** The conversation itself goes on. */
    leave,

    enter(link: SubagentLink | undefined, prompt: string, ts: string): { parentKey: string; opening: Entry[] } {
      const own = link ? link.step : latestSpawn()
      if (own !== undefined && (unanswered.has(own) || isInBackground(own))) return { parentKey: own, opening: [] }
      if (standIn && standIn.subagent === link?.id) return { parentKey: standIn.step, opening: [] }
      const closing = leave(ts)
      standIn = { subagent: link?.id, step: `subagent-${++standIns}` }
      const action = { kind: 'TaskAction', prompt, description: 'Subagent' } as const
      const call: Entry = { kind: 'tool_call', ts, toolUseId: standIn.step, name: 'Agent', input: action, action }
      return { parentKey: standIn.step, opening: [...closing, call] }
    },
  }
}
