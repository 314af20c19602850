import { BoundedMap } from '#core/bounded-map.ts'
import type { DriverHost } from '../definition.ts'
import type { AssistantMessage, UserMessage } from './messages.ts'

/** More tools than this without a result will never get one. */
const RUNNING_TOOLS = 1000

/** Claude's side of the shared runner: what it says and which tools it uses, its subagents left out. */
export function createRunnerEvents(emit: DriverHost['emit']) {
  const tools = new BoundedMap<string, string>(RUNNING_TOOLS)

  return {
    follow(line: AssistantMessage | UserMessage): void {
      if (line.parent_tool_use_id !== undefined) return
      for (const block of line.message.content) {
        if (block.type === 'text') {
          if (line.type === 'assistant' && line.error === undefined) emit({ type: 'said', text: block.text })
        } else if (block.type === 'tool_use') {
          tools.set(block.id, block.name)
          emit({ type: 'tool-started', tool: block.name })
        } else if (block.type === 'tool_result') {
          const tool = tools.get(block.tool_use_id)
          tools.delete(block.tool_use_id)
          if (tool) emit({ type: 'tool-ended', tool })
          if (tool === 'EnterPlanMode' && !block.is_error) emit({ type: 'planning' })
        }
      }
    },

    /** Every start gets its end, also when a turn is cut short. */
    endTurn(): void {
      for (const tool of tools.values()) emit({ type: 'tool-ended', tool })
      tools.clear()
    },
  }
}
