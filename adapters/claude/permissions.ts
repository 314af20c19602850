import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import { DENIED, type PermissionRequest } from '#core/policy/request.ts'
import { messageOf } from '#core/result.ts'
import type { DriverContext, RunOptions } from '../definition.ts'
import { maybeText } from '../lenient.ts'
import type { Control } from './control.ts'
import { canUseTool, concernOf, HOOK_SIGNATURE, isInsisted } from './insistence.ts'
import { areAllowing, listOwnRules } from './own-rules.ts'
import { isMemoryEdit, requestFor } from './subjects.ts'

/** The hook never waits for the user, so this only has to outlast a stalled machine. Past it, the tool is blocked. */
const HOOK_TIMEOUT_SECONDS = 120
/** A question follows its hook closely; only so many tools run side by side. */
const REMEMBERED_CALLS = 256
/** A subagent's own file can put it in any other mode. */
const MODES_THAT_ASK = new Set<string | undefined>(['default', 'plan'])

/** For `initialize`: with no matcher, the hook sees every tool, subagents' too. */
export const HOOKS = {
  PreToolUse: [{ hookCallbackIds: ['signalbox'], timeout: HOOK_TIMEOUT_SECONDS, onFailure: 'block' }],
}

const hookCallback = z.object({
  input: z.object({
    tool_name: z.string(),
    tool_input: z.record(z.string(), z.unknown()),
    tool_use_id: maybeText,
    cwd: maybeText,
    permission_mode: maybeText,
    agent_id: maybeText,
  }),
})
type HookInput = z.infer<typeof hookCallback>['input']

function hookAnswer(permissionDecision: 'deny' | 'ask', permissionDecisionReason: string) {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } }
}

function isSlashCommand(text: string): boolean {
  return text.trimStart().startsWith('/')
}

function uncheckable(error: unknown): string {
  const cause = error instanceof z.ZodError ? 'The request could not be read.' : messageOf(error)
  return `Signalbox could not check this step, so it did not run. ${cause}`
}

/** Answers Claude's two ways of asking. Neither rejects: whatever goes wrong is a denial. */
export function createPermissions(context: DriverContext, control: Control, options: RunOptions) {
  // Only the hook is told the working directory.
  const cwds = new BoundedMap<string | undefined, string | undefined>(REMEMBERED_CALLS)
  /**
   * A skill or a slash command can allow tools, and Claude does not list those among its rules. That lasts until the
   * next prompt, and in a subagent for as long as it lives.
   */
  let skillRights: 'none' | 'this turn' | 'subagents' = 'none'

  function toRequest(tool: string, input: unknown, toolCallId: string | undefined): PermissionRequest {
    return requestFor({ tool, input, toolCallId, cwd: cwds.get(toolCallId) ?? options.folder }, options.env)
  }

  async function isAllowedByOwnRules(request: PermissionRequest): Promise<boolean> {
    const rules = await listOwnRules(control)
    const folders = { cwd: options.folder, home: options.env.HOME ?? options.folder }
    return areAllowing(rules ?? [], request, folders)
  }

  /** Whether Claude may decide about a step that the mode would ask about. Only the user's own rules may pass one. */
  async function mayBeLeftToClaude(step: HookInput, request: PermissionRequest): Promise<boolean> {
    const { subject } = request
    if (subject.kind === 'question' || subject.kind === 'plan') return true
    const hasSkillRights = skillRights === 'this turn' || (skillRights === 'subagents' && step.agent_id !== undefined)
    if (hasSkillRights || !MODES_THAT_ASK.has(step.permission_mode)) return false
    // Claude asks about a read outside the folder itself, unless it is of its own files or of a folder that the user added.
    if (subject.kind === 'read' || isMemoryEdit(subject, options.env)) return true
    return isAllowedByOwnRules(request)
  }

  return {
    beginPrompt(text: string): void {
      if (isSlashCommand(text)) skillRights = 'this turn'
      else if (skillRights === 'this turn') skillRights = 'subagents'
    },

    steer(text: string): void {
      if (isSlashCommand(text)) skillRights = 'this turn'
    },

    /** PreToolUse. It never says "allow", which would override the user's own rules. */
    async screen(body: unknown): Promise<object> {
      try {
        const step = hookCallback.parse(body).input
        cwds.set(step.tool_use_id, step.cwd)
        const request = toRequest(step.tool_name, step.tool_input, step.tool_use_id)
        const ruling = await context.screen(request)
        if (ruling.verdict === 'deny') return hookAnswer('deny', ruling.reason)
        if (ruling.by === 'guard') return hookAnswer('ask', HOOK_SIGNATURE + (ruling.reason ?? 'this looks risky.'))
        if (step.tool_name === 'Skill') {
          // Claude asks about a skill that brings rights, unless it has been told not to.
          const mayLoadUnasked = !MODES_THAT_ASK.has(step.permission_mode) || (await isAllowedByOwnRules(request))
          if (mayLoadUnasked) skillRights = 'this turn'
        }
        if (ruling.verdict === 'allow' || (await mayBeLeftToClaude(step, request))) return {}
        return hookAnswer('ask', `${HOOK_SIGNATURE}the session's mode asks about this.`)
      } catch (error) {
        return hookAnswer('deny', uncheckable(error))
      }
    },

    /** `can_use_tool`, which waits for as long as the user takes. */
    async ask(body: unknown, withdrawn: AbortSignal): Promise<object> {
      try {
        const ask = canUseTool.parse(body)
        const request = toRequest(ask.tool_name, ask.input, ask.tool_use_id)
        if (request.subject.kind === 'bookkeeping') {
          // Claude never asks about its internal tools, so one that it does ask about is not treated as internal.
          request.subject = { kind: 'tool', input: ask.input }
          if (typeof ask.input.skill === 'string') request.tool = `Skill(${ask.input.skill})`
        }
        if (await isInsisted(ask, request, control)) {
          request.insisted = true
          request.concern = concernOf(ask)
        }
        withdrawn.throwIfAborted()
        const answer = await context.ask(request, withdrawn)
        switch (answer.verdict) {
          case 'allow': {
            if (ask.tool_name === 'Skill') skillRights = 'this turn'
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
