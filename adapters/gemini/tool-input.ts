import type { Subject } from '#core/policy/request.ts'
import { actionOf } from '../acp/actions.ts'
import type { Call } from '../acp/calls.ts'

/** The name by which Gemini's rules and hooks know a tool. */
export function geminiToolName({ name = '', mcp }: Call): string {
  return mcp ? `mcp_${mcp.server_name}_${mcp.tool_name}` : name
}

/** Gemini does not send a call's arguments, so they are put together again from what it shows, as far as that goes. */
export function toolInputOf(call: Call, subject: Subject): Record<string, string> {
  if (subject.kind === 'command') return { command: subject.command }
  const [diff] = call.diffs
  if (diff && call.name === 'write_file') return { file_path: diff.path, content: diff.newText }
  if (diff) return { file_path: diff.path, old_string: diff.oldText ?? '', new_string: diff.newText }
  const action = actionOf(call)
  switch (action.kind) {
    case 'FileEditorAction':
      return { file_path: action.path }
    case 'GrepAction':
    case 'GlobAction':
      return { pattern: action.pattern }
    case 'WebSearchAction':
      return { query: action.query }
    case 'WebFetchAction':
      return { prompt: action.url }
    default:
      return {}
  }
}
