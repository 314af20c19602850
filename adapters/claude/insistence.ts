import { z } from 'zod'
import type { PermissionRequest } from '#core/policy/request.ts'
import { anything, listOf, maybeFlag, maybeText } from '../lenient.ts'
import type { Control } from './control.ts'
import { listOwnRules, resembles } from './own-rules.ts'

/** Claude reports our hook and the user's alike, so ours signs its reasons. */
export const HOOK_SIGNATURE = 'Signalbox asks: '

/** Why Claude asks, where that is more than that its mode asks about such steps. */
const NEEDS_A_PERSON = new Set(['rule', 'safetyCheck', 'sandboxOverride', 'classifier', 'asyncAgent'])
/** The user's sandbox settings do not allow the host that a command wants. */
const SANDBOX_NETWORK_TOOL = 'SandboxNetworkAccess'

export const canUseTool = z.object({
  tool_name: z.string(),
  input: z.record(z.string(), z.unknown()),
  tool_use_id: maybeText,
  decision_reason_type: maybeText,
  decision_reason: maybeText,
  hook_ask_reason: maybeText,
  matched_ask_rule: anything,
  permission_suggestions: listOf(z.unknown()),
  /** Present, either way, if a safety check found something, in a part of a compound command too. */
  classifier_approvable: maybeFlag,
  requires_user_interaction: maybeFlag,
  default_to_no: maybeFlag,
  auto_mode_unchecked: maybeFlag,
  suppress_always_allow_rule: maybeFlag,
})
export type CanUseTool = z.infer<typeof canUseTool>

function hookReasonOf(ask: CanUseTool): string | undefined {
  return ask.decision_reason_type === 'hook' ? (ask.decision_reason ?? '') : ask.hook_ask_reason
}

/** Whether Claude, or the user's settings in it, want a person to answer this request. */
export async function isInsisted(ask: CanUseTool, request: PermissionRequest, control: Control): Promise<boolean> {
  const reason = ask.decision_reason_type ?? ''
  const hookReason = hookReasonOf(ask)
  if (hookReason !== undefined && !hookReason.includes(HOOK_SIGNATURE)) return true
  if (NEEDS_A_PERSON.has(reason) || ask.matched_ask_rule || ask.classifier_approvable !== undefined) return true
  if (ask.requires_user_interaction || ask.default_to_no || ask.auto_mode_unchecked) return true
  if (ask.tool_name === SANDBOX_NETWORK_TOOL) return true
  // Such a skill brings hooks, whose commands no policy sees.
  if (ask.tool_name === 'Skill' && ask.suppress_always_allow_rule) return true

  // Claude suggests allow rules for a compound command, except when an ask rule or something odd is in it.
  const mayHideAskRule = reason === 'subcommandResults' && ask.permission_suggestions.length === 0
  if (!mayHideAskRule || request.subject.kind !== 'command') return false
  const rules = await listOwnRules(control)
  return rules?.some((rule) => rule.behavior === 'ask' && resembles(rule, request)) ?? true
}

/** Claude's own reason, without the colours that it may have for a terminal. */
export function concernOf(ask: CanUseTool): string | undefined {
  const reason = ask.decision_reason?.includes(HOOK_SIGNATURE) ? undefined : ask.decision_reason
  return reason?.replace(/\p{Cc}\[[\d;]*m/gu, '') || undefined
}
