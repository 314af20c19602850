import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import { DENIED, type PermissionRequest } from '#core/policy/request.ts'
import { messageOf } from '#core/result.ts'
import type { DriverHost, RunOptions } from '../definition.ts'
import { anything, listOf, maybeText } from '../lenient.ts'
import { mayMatchAskRule } from './ask-rules.ts'
import type { Control } from './control.ts'
import { requestFor } from './subjects.ts'

/** The hook never waits for the user, so this only has to outlast a stalled machine. Past it, the tool is blocked. */
const HOOK_TIMEOUT_SECONDS = 120
/** A question follows its hook closely; only so many tools run side by side. */
const REMEMBERED_CALLS = 256
/** Claude reports our hook and the user's alike, so ours signs its reasons. */
const GUARD_SIGNATURE = 'Signalbox asks: '

/** For `initialize`: with no matcher, the hook sees every tool, subagents' too. */
export const HOOKS = {
  PreToolUse: [{ hookCallbackIds: ['signalbox'], timeout: HOOK_TIMEOUT_SECONDS, onFailure: 'block' }],
}

const toolInput = z.record(z.string(), z.unknown())

const hookCallback = z.object({
  input: z.object({ tool_name: z.string(), tool_input: toolInput, tool_use_id: maybeText, cwd: maybeText }),
})

const canUseTool = z.object({
  tool_name: z.string(),
  input: toolInput,
  tool_use_id: maybeText,
  decision_reason_type: maybeText,
  decision_reason: maybeText,
  hook_ask_reason: maybeText,
  matched_ask_rule: anything,
  permission_suggestions: listOf(z.unknown()),
})
type CanUseTool = z.infer<typeof canUseTool>

function hookAnswer(permissionDecision: 'deny' | 'ask', permissionDecisionReason: string) {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } }
}

function uncheckable(error: unknown): string {
  const cause = error instanceof z.ZodError ? 'The request could not be read.' : messageOf(error)
  return `Signalbox could not check this step, so it did not run. ${cause}`
}

/** Answers Claude's two ways of asking. Neither rejects: whatever goes wrong is a denial. */
export function createPermissions(host: DriverHost, control: Control, options: RunOptions) {
  // Only the hook is told the working directory.
  const cwds = new BoundedMap<string | undefined, string | undefined>(REMEMBERED_CALLS)

  function toRequest(tool: string, input: unknown, toolCallId: string | undefined): PermissionRequest {
    return requestFor({ tool, input, toolCallId, cwd: cwds.get(toolCallId) ?? options.folder }, options.env)
  }

  async function isInsisted(ask: CanUseTool, { subject }: PermissionRequest): Promise<boolean> {
    const reason = ask.decision_reason_type
    const hookReason = reason === 'hook' ? (ask.decision_reason ?? '') : ask.hook_ask_reason
    if (hookReason !== undefined && !hookReason.includes(GUARD_SIGNATURE)) return true
    if (reason === 'rule' || ask.matched_ask_rule) return true
    // Claude suggests allow rules for a compound command, except when an ask rule or something odd is in it.
    if (reason !== 'subcommandResults' || ask.permission_suggestions.length > 0) return false
    return subject.kind === 'command' && mayMatchAskRule(control, ask.tool_name, subject.command)
  }

  return {
    /** PreToolUse. It never says "allow", which would override the user's own rules. */
    async screen(body: unknown): Promise<object> {
      try {
        const { tool_name, tool_input, tool_use_id, cwd } = hookCallback.parse(body).input
        cwds.set(tool_use_id, cwd)
        const request = toRequest(tool_name, tool_input, tool_use_id)
        const ruling = await host.screen(request)
        if (ruling.verdict === 'deny') return hookAnswer('deny', ruling.reason)
        if (ruling.by === 'guard') return hookAnswer('ask', GUARD_SIGNATURE + (ruling.reason ?? 'this looks risky.'))
        // Claude passes some of its own tools by default, such as the one that makes a worktree. It asks about MCP tools.
        const passesUnasked = request.subject.kind === 'tool' && !tool_name.startsWith('mcp__')
        return ruling.verdict === 'ask' && passesUnasked
          ? hookAnswer('ask', `${GUARD_SIGNATURE}this may change things.`)
          : {}
      } catch (error) {
        return hookAnswer('deny', uncheckable(error))
      }
    },

    /** `can_use_tool`, which waits for as long as the user takes. */
    async ask(body: unknown, withdrawn: AbortSignal): Promise<object> {
      try {
        const ask = canUseTool.parse(body)
        const request = toRequest(ask.tool_name, ask.input, ask.tool_use_id)
        if (await isInsisted(ask, request)) request.insisted = true
        withdrawn.throwIfAborted()
        const answer = await host.ask(request, withdrawn)
        switch (answer.verdict) {
          case 'allow': {
            const { answers } = answer
            return { behavior: 'allow', updatedInput: { ...ask.input, ...(answers && { answers }) } }
          }
          case 'deny':
            return { behavior: 'deny', message: answer.reason || DENIED }
          case 'expired':
            return { behavior: 'deny', message: 'The request ended before the user answered it.' }
        }
      } catch (error) {
        return { behavior: 'deny', message: uncheckable(error) }
      }
    },
  }
}
