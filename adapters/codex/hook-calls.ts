import { z } from 'zod'
import type { PermissionRequest, Subject } from '#core/policy/request.ts'
import { anything, maybe, maybeText } from '../lenient.ts'
import { COMMAND_TOOL, PATCH_TOOL } from './items.ts'
import { changesInPatch } from './patch.ts'

// What `resources/agents/codex-hook.mjs` asks, and what it is answered. Both lines are in the session's log.

export const HOOK_METHOD = 'signalbox/preToolUse'

export const hookCall = z.object({
  session_id: z.string(),
  /** A subagent's thread. */
  agent_id: maybeText,
  tool_use_id: z.string(),
  tool_name: z.string(),
  tool_input: anything,
  /** Where the step happens. */
  cwd: z.string(),
  /** Whether a command is to run outside the sandbox, if the hook could find that out. */
  sandbox: maybe(z.object({ leaves: z.boolean(), justification: maybeText })),
})
export type HookCall = z.infer<typeof hookCall>

export const hookAnswer = z.object({ verdict: z.enum(['allow', 'deny', 'expired']), reason: maybeText })
export type HookAnswer = z.infer<typeof hookAnswer>

/**
 * Tools that touch nothing but Codex's own state, or that Codex asks about itself. What a subagent or a script goes on
 * to do is judged step by step. Any other tool is asked about.
 */
const BOOKKEEPING = new Set([
  ...['update_plan', 'create_goal', 'get_goal', 'update_goal', 'tool_search', 'list_agent_models', 'sleep'],
  ...['request_user_input', 'request_permissions', 'exec', 'wait'],
  // It can only wait for output: commands have no input to write to.
  'write_stdin',
  ...['list_mcp_resources', 'list_mcp_resource_templates'],
  ...['spawn_agent', 'resume_agent', 'wait_agent', 'interrupt_agent', 'close_agent', 'list_agents'],
  ...['send_input', 'send_message', 'followup_task'],
])
/** Codex puts the name of a tool's group before its own, for some models. */
const OWN_GROUP = /^(?:multi_agent_v\d+|collaboration|goals|message_user|clock|functions)(?:__|\.)?/

const withCommand = z.object({ command: z.string() })
const withPath = z.object({ path: z.string() })

function subjectOf({ tool_name, tool_input, cwd }: HookCall): Subject {
  switch (tool_name) {
    case 'Bash':
      return { kind: 'command', command: withCommand.parse(tool_input).command, cwd }
    case PATCH_TOOL: {
      const changes = changesInPatch(withCommand.parse(tool_input).command, cwd)
      if (changes.length === 0) throw new Error('The patch names no file.')
      return { kind: 'edit', changes }
    }
    case 'view_image':
      return { kind: 'read', paths: [withPath.parse(tool_input).path] }
    default:
      if (BOOKKEEPING.has(tool_name.replace(OWN_GROUP, ''))) return { kind: 'bookkeeping' }
      return { kind: 'tool', input: tool_input }
  }
}

/** Throws when a known tool's input cannot be read: a command that is not seen must not pass as a mere tool. */
export function requestFor(call: HookCall): PermissionRequest {
  const tool = call.tool_name === 'Bash' ? COMMAND_TOOL : call.tool_name
  return { tool, toolCallId: call.tool_use_id, subject: subjectOf(call) }
}
