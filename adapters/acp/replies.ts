import { z } from 'zod'
import { amount, listOf, maybe, maybeFlag, maybeNumber, maybeText } from '../lenient.ts'
import { configOptions } from './messages.ts'

export const PROTOCOL_VERSION = 1

/** Every field of a reply is optional, so that reading one cannot fail. */
function reply<Shape extends z.ZodRawShape>(shape: Shape) {
  const schema = z.object(shape)
  return (result: unknown) => schema.safeParse(result).data ?? schema.parse({})
}

export const readGreeting = reply({
  protocolVersion: maybeNumber,
  agentCapabilities: maybe(
    z.object({
      loadSession: maybeFlag,
      promptCapabilities: maybe(z.object({ image: maybeFlag })),
      sessionCapabilities: maybe(z.object({ resume: maybe(z.object({})) })),
    }),
  ),
  authMethods: listOf(z.object({ description: z.string() })),
})
export type Greeting = ReturnType<typeof readGreeting>

const named = { name: maybeText, description: maybeText }

/** The reply to opening a session, or to changing one of its options. */
export const readSession = reply({
  sessionId: maybeText,
  configOptions,
  modes: maybe(z.object({ currentModeId: z.string(), availableModes: listOf(z.object({ id: z.string(), ...named })) })),
  models: maybe(
    z.object({ currentModelId: z.string(), availableModels: listOf(z.object({ modelId: z.string(), ...named })) }),
  ),
})
export type SessionReply = ReturnType<typeof readSession>

export const readPromptReply = reply({
  stopReason: maybeText,
  usage: maybe(
    z.object({
      inputTokens: amount,
      outputTokens: amount,
      thoughtTokens: amount,
      cachedReadTokens: amount,
      cachedWriteTokens: amount,
      totalTokens: amount,
    }),
  ),
})
export type PromptReply = ReturnType<typeof readPromptReply>
