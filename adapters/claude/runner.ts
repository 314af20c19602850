import { z } from 'zod'
import type { DriverContext } from '../definition.ts'
import { maybeText } from '../lenient.ts'
import { createRunningTools } from '../running-tools.ts'
import type { AssistantMessage, UserMessage } from './messages.ts'

const worktreeResult = z.object({ worktreePath: maybeText, originalCwd: maybeText, restoredCwd: maybeText }).catch({})

function folderAfter(tool: string | undefined, result: unknown): string | undefined {
  if (tool === 'EnterWorktree') return worktreeResult.parse(result).worktreePath
  if (tool !== 'ExitWorktree') return undefined
  const { restoredCwd, originalCwd } = worktreeResult.parse(result)
  return restoredCwd ?? originalCwd
}

/** Claude's side of the shared runner: what it says and which tools it uses, its subagents left out. */
export function createRunnerEvents(emit: DriverContext['emit']) {
  const tools = createRunningTools(emit)

  return {
    follow(line: AssistantMessage | UserMessage): void {
      if (line.parent_tool_use_id !== undefined) return
      for (const block of line.message.content) {
        if (block.type === 'text') {
          if (line.type === 'assistant' && line.error === undefined) emit({ type: 'said', text: block.text })
        } else if (block.type === 'tool_use') {
          tools.start(block.id, block.name)
        } else if (block.type === 'tool_result' && line.type === 'user') {
          const tool = tools.end(block.tool_use_id)
          if (block.is_error) continue
          if (tool === 'EnterPlanMode') emit({ type: 'planning' })
          const folder = folderAfter(tool, line.tool_use_result)
          if (folder !== undefined) emit({ type: 'moved', folder })
        }
      }
    },

    endTurn: tools.endAll,
  }
}
