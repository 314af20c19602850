import type { SessionUpdate } from '@agentclientprotocol/sdk'
import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { contentBlock } from '../content-block.ts'
import { amount, anything, listOf, maybe, maybeText } from '../lenient.ts'

// The SDK's own schemas would load the SDK wherever a log is read, and they lack fields that real agents send.

const kind = <const Name extends SessionUpdate['sessionUpdate']>(...names: Name[]) => z.literal(names)

const diff = z.object({
  type: z.literal('diff'),
  path: z.string(),
  oldText: maybeText,
  newText: z.string(),
  _meta: maybe(z.object({ kind: maybeText })),
})
export type Diff = z.infer<typeof diff>

const geminiMcp = z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) })

const toolUpdate = z.object({
  toolCallId: z.string().min(1),
  name: maybeText,
  title: maybeText,
  kind: maybeText,
  status: maybe(z.enum(['pending', 'in_progress', 'completed', 'failed'])),
  content: maybe(z.array(maybe(z.union([z.object({ type: z.literal('content'), content: contentBlock }), diff])))),
  locations: listOf(z.object({ path: z.string() })),
  rawInput: anything,
  rawOutput: anything,
  _meta: maybe(z.object({ 'gemini-cli': maybe(geminiMcp), toolName: maybeText })),
})
export type ToolUpdate = z.infer<typeof toolUpdate>

export const planEntry = z.object({ content: z.string(), status: maybeText })
export type PlanEntry = z.infer<typeof planEntry>

const choice = z.object({ value: z.string(), name: maybeText, description: maybeText })
const choiceOrGroup = z.union([choice, z.object({ options: listOf(choice) }).transform(({ options }) => options)])

export const configOptions = listOf(
  z.object({
    id: z.string(),
    category: maybeText,
    currentValue: z.string(),
    options: listOf(choiceOrGroup).transform((options) => options.flat()),
  }),
)
export type ConfigOptions = z.infer<typeof configOptions>

const update = z.discriminatedUnion('sessionUpdate', [
  z.object({
    sessionUpdate: kind('agent_message_chunk', 'agent_thought_chunk'),
    content: contentBlock,
    messageId: maybeText,
    _meta: anything,
  }),
  z.object({ sessionUpdate: kind('user_message_chunk') }),
  toolUpdate.extend({ sessionUpdate: kind('tool_call', 'tool_call_update') }),
  z.object({ sessionUpdate: kind('plan'), entries: listOf(planEntry) }),
  z.object({
    sessionUpdate: kind('usage_update'),
    used: amount,
    size: amount,
    cost: maybe(z.object({ amount: z.number().nonnegative(), currency: z.literal('USD') })),
  }),
  z.object({ sessionUpdate: kind('current_mode_update'), currentModeId: z.string() }),
  z.object({ sessionUpdate: kind('config_option_update'), configOptions }),
  z.object({
    sessionUpdate: kind('available_commands_update'),
    availableCommands: listOf(z.object({ name: z.string(), description: maybeText })),
  }),
])
export type Update = z.infer<typeof update>
export type UpdateOf<Kind extends Update['sessionUpdate']> = Update & { sessionUpdate: Kind }

/** Whether an update is part of the conversation, rather than a fact about the session. */
export function isConversation({ sessionUpdate }: Update): boolean {
  return sessionUpdate.endsWith('_chunk') || sessionUpdate.startsWith('tool_call') || sessionUpdate === 'plan'
}

export const permissionRequest = z.object({
  toolCall: toolUpdate,
  options: listOf(z.object({ optionId: z.string(), kind: z.string() })),
})
export type PermissionParams = z.infer<typeof permissionRequest>

export const elicitationRequest = z.object({ message: maybeText, url: maybeText, requestedSchema: anything })
export type ElicitationParams = z.infer<typeof elicitationRequest>

const rpcError = z
  .object({ code: z.int().catch(0), message: z.string().catch(''), data: anything })
  .catch({ code: 0, message: '' })
export type RpcError = z.infer<typeof rpcError>

export const rpcId = z.union([z.string(), z.number()])
export type RpcId = z.infer<typeof rpcId>

const envelope = z.object({
  jsonrpc: z.literal('2.0'),
  id: maybe(rpcId),
  method: maybeText,
  params: anything,
  result: anything,
  error: anything,
})

const notification = z.object({ update })

export type Message =
  | { type: 'request'; id: RpcId; method: string; params: unknown }
  | { type: 'notification'; method: string; params: unknown }
  | { type: 'response'; id: RpcId; result: unknown; error?: RpcError }
  | { type: 'update'; update: Update }
  /** A remark of the agent's program, and not of its model. */
  | { type: 'notice'; level: 'info' | 'warning'; text: string }
  /** Part of the protocol, but of no use to us. */
  | { type: 'unknown' }
  | { type: 'junk' }
export type MessageOf<Type extends Message['type']> = Message & { type: Type }

/** Reads a line that went in either direction. It never throws. */
export function readMessage(line: string): Message {
  const message = envelope.safeParse(parseJson(line.trim())).data
  if (!message) return { type: 'junk' }
  const { id, method, params, result, error } = message
  if (method === undefined) {
    if (id === undefined) return { type: 'unknown' }
    return { type: 'response', id, result, error: error ? rpcError.parse(error) : undefined }
  }
  if (id !== undefined) return { type: 'request', id, method, params }
  if (method !== 'session/update') return { type: 'notification', method, params }
  const known = notification.safeParse(params).data
  return known ? { type: 'update', update: known.update } : { type: 'unknown' }
}
