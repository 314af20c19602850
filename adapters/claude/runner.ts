import type { DriverHost } from '../definition.ts'
import { createRunningTools } from '../running-tools.ts'
import type { AssistantMessage, UserMessage } from './messages.ts'

/** Claude's side of the shared runner: what it says and which tools it uses, its subagents left out. */
export function createRunnerEvents(emit: DriverHost['emit']) {
  const tools = createRunningTools(emit)

  return {
    follow(line: AssistantMessage | UserMessage): void {
      if (line.parent_tool_use_id !== undefined) return
      for (const block of line.message.content) {
        if (block.type === 'text') {
          if (line.type === 'assistant' && line.error === undefined) emit({ type: 'said', text: block.text })
        } else if (block.type === 'tool_use') {
          tools.start(block.id, block.name)
        } else if (block.type === 'tool_result') {
          const tool = tools.end(block.tool_use_id)
          if (tool === 'EnterPlanMode' && !block.is_error) emit({ type: 'planning' })
        }
      }
    },

    endTurn: tools.endAll,
  }
}
