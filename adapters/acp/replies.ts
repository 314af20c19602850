import { z } from 'zod'
import { amount, listOf, maybe, maybeFlag, maybeNumber, maybeText } from '../lenient.ts'
import { configOptions } from './messages.ts'

export const PROTOCOL_VERSION = 1

/** Every field of a reply is optional, so that reading one cannot fail. */
function readerOf<Reply>(schema: z.ZodType<Reply>): (result: unknown) => Reply {
  return (result) => schema.safeParse(result).data ?? schema.parse({})
}

const greeting = z.object({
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
export type Greeting = z.infer<typeof greeting>
export const readGreeting = readerOf(greeting)

const named = { name: maybeText, description: maybeText }

/** The reply to opening a session, or to changing one of its options. */
const sessionReply = z.object({
  sessionId: maybeText,
  configOptions,
  modes: maybe(z.object({ currentModeId: z.string(), availableModes: listOf(z.object({ id: z.string(), ...named })) })),
  models: maybe(
    z.object({ currentModelId: z.string(), availableModels: listOf(z.object({ modelId: z.string(), ...named })) }),
  ),
})
export type SessionReply = z.infer<typeof sessionReply>
export const readSession = readerOf(sessionReply)

const promptReply = z.object({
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
export type PromptReply = z.infer<typeof promptReply>
export const readPromptReply = readerOf(promptReply)
