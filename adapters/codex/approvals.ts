import { z } from 'zod'
import type { PermissionRequest } from '#core/policy/request.ts'
import { anything, maybeText } from '../lenient.ts'
import { fileChangeOf } from './changes.ts'
import { type AllowedCall, LEAVES_SANDBOX } from './hook-gate.ts'
import { COMMAND_TOOL, mcpToolName, PATCH_TOOL, QUESTION_TOOL, type ToolItem } from './items.ts'
import { QUESTION_METHOD, questionRequest, questionsOf, replyWith } from './questions.ts'
import { scriptOf } from './script.ts'
import type { UserConfig } from './user-config.ts'

/** How Codex words a request that one of the user's own `prompt` rules caused. */
const USERS_RULE = /` requires approval(?: by policy$|: )/

interface Circumstances {
  user: UserConfig | undefined
  /** Only a person may let a step out of the sandbox. */
  leavingNeedsUser: boolean
  /** Codex asks after the hook has, so most requests are about a call that was just allowed. */
  allowed(callId: string): AllowedCall | undefined
  /** The steps that Codex has announced and not finished, in the thread that asks. */
  steps: ToolItem[]
}

interface Approval {
  request: PermissionRequest
  /** The hook's question covered this one. */
  isAnswered?: boolean
  accept(answers: Record<string, string>): object
}

/** One of the ways in which Codex asks. */
interface ApprovalKind {
  /** Throws a sentence if the request cannot be put to the policy whole. */
  read(params: unknown, circumstances: Circumstances): Approval
  refusal: object
}

const aboutItem = z.object({ itemId: z.string(), reason: maybeText })

const commandRequest = aboutItem.extend({
  /** Any other kind is for a person to judge. */
  kind: z.string().default('command'),
  command: maybeText,
  cwd: maybeText,
  networkApprovalContext: z.object({ host: z.string() }).nullish(),
  additionalPermissions: anything,
})

const patchRequest = aboutItem.extend({ grantRoot: maybeText })
const permissionsRequest = aboutItem.extend({ permissions: z.record(z.string(), z.unknown()) })

/** Codex asks about an MCP tool in the same way as it passes on a server's own question. */
export const ELICITATION_METHOD = 'mcpServer/elicitation/request'

export const toolApproval = z.object({
  serverName: z.string(),
  _meta: z.object({ codex_approval_kind: z.literal('mcp_tool_call'), tool_name: maybeText, tool_params: anything }),
})

/** Always for this once: anything that Codex remembered would no longer come to the policy. */
const acceptOnce = () => ({ decision: 'accept' })

function readCommand(params: unknown, { leavingNeedsUser, allowed }: Circumstances): Approval {
  const { kind, itemId, command, cwd, reason, networkApprovalContext, additionalPermissions } =
    commandRequest.parse(params)
  const host = networkApprovalContext?.host
  const grants = [
    host && `It needs to connect to ${host}.`,
    additionalPermissions && `It needs more permissions: ${JSON.stringify(additionalPermissions)}`,
  ].filter(Boolean)
  const description = [reason, ...grants].filter(Boolean).join(' ') || undefined
  const about = { tool: COMMAND_TOOL, toolCallId: itemId, description }
  if (command === undefined) {
    if (host === undefined) throw new Error('Codex did not say what it wants to run.')
    const subject = { kind: 'web', target: host } as const
    return { request: { ...about, subject, insisted: leavingNeedsUser }, accept: acceptOnce }
  }

  const subject = { kind: 'command', command: scriptOf(command), cwd } as const
  const earlier = allowed(itemId)
  const isUsersRule = USERS_RULE.test(reason ?? '')
  // Codex gives no reason if the model gave none, so only the hook can tell that a command stays in the sandbox.
  const staysInside = earlier?.leavesSandbox === false && (reason === undefined || isUsersRule)
  const leavesSandbox = !staysInside || grants.length > 0
  const insisted = kind !== 'command' || isUsersRule || (leavingNeedsUser && leavesSandbox)
  const request = { ...about, subject, insisted, concern: earlier && !staysInside ? LEAVES_SANDBOX : undefined }

  // One of the user's own hooks may have rewritten the command since.
  const judged = earlier?.request.subject
  const isSameCommand = judged?.kind === 'command' && judged.command === subject.command
  const wasToldAll = kind === 'command' && grants.length === 0 && (staysInside || earlier?.leavesSandbox === true)
  const isAnswered = isSameCommand && (!insisted || (wasToldAll && earlier?.byUser))
  return { request, isAnswered, accept: acceptOnce }
}

function readPatch(params: unknown, { steps, user, leavingNeedsUser, allowed }: Circumstances): Approval {
  const { itemId, reason, grantRoot } = patchRequest.parse(params)
  const patch = steps.find(({ id }) => id === itemId)
  if (patch?.type !== 'fileChange') throw new Error('Codex did not say what it wants to change.')
  const request: PermissionRequest = {
    tool: PATCH_TOOL,
    toolCallId: itemId,
    subject: { kind: 'edit', changes: patch.changes.map(fileChangeOf) },
    description: grantRoot ? `It also needs to write anywhere in ${grantRoot}.` : reason,
    insisted: grantRoot === undefined ? user?.isConfined : leavingNeedsUser,
  }
  const isAnswered = grantRoot === undefined && allowed(itemId)?.byUser
  return { request, isAnswered, accept: acceptOnce }
}

function readPermissions(params: unknown, { leavingNeedsUser }: Circumstances): Approval {
  const { itemId, reason, permissions } = permissionsRequest.parse(params)
  const request: PermissionRequest = {
    tool: 'request_permissions',
    toolCallId: itemId,
    subject: { kind: 'tool', input: permissions },
    description: reason,
    insisted: leavingNeedsUser,
  }
  return { request, accept: () => ({ permissions, scope: 'turn' }) }
}

function readToolApproval(params: unknown, { steps, user, allowed }: Circumstances): Approval {
  const { serverName, _meta } = toolApproval.parse(params)
  // The request does not name its step.
  const calls = steps
    .filter((step) => step.type === 'mcpToolCall')
    .filter(({ server, tool }) => server === serverName && tool === (_meta.tool_name ?? tool))
  const input = JSON.stringify(_meta.tool_params)
  const call = calls.find((each) => JSON.stringify(each.arguments) === input) ?? calls.at(-1)
  if (!call) throw new Error('Codex did not say which tool it wants to use.')
  const request: PermissionRequest = {
    tool: mcpToolName(serverName, call.tool),
    toolCallId: call.id,
    subject: { kind: 'tool', input: _meta.tool_params ?? call.arguments },
    insisted: user?.asksAboutTool(serverName, call.tool),
  }
  const earlier = allowed(call.id)
  const isAnswered = earlier !== undefined && (earlier.byUser || !request.insisted)
  return { request, isAnswered, accept: () => ({ action: 'accept', content: {} }) }
}

function readQuestion(params: unknown): Approval {
  const asked = questionRequest.parse(params)
  const subject = { kind: 'question', questions: questionsOf(asked) } as const
  return {
    request: { tool: QUESTION_TOOL, toolCallId: asked.itemId, subject },
    accept: (answers) => replyWith(asked, answers),
  }
}

/** By the method of Codex's request. */
export const APPROVALS = new Map<string, ApprovalKind>([
  ['item/commandExecution/requestApproval', { read: readCommand, refusal: { decision: 'decline' } }],
  ['item/fileChange/requestApproval', { read: readPatch, refusal: { decision: 'decline' } }],
  ['item/permissions/requestApproval', { read: readPermissions, refusal: { permissions: {}, scope: 'turn' } }],
  [ELICITATION_METHOD, { read: readToolApproval, refusal: { action: 'decline', content: null } }],
  [QUESTION_METHOD, { read: readQuestion, refusal: { answers: {} } }],
])
