import type { PromptResponse, SessionUpdate, StopReason } from '@agentclientprotocol/sdk'
import { fail, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import type { Endpoint, Piece } from '../endpoint.ts'
import type { Setup } from '../setup.ts'
import { CUT_OFF, type Exchange, saveConversation } from './conversation.ts'
import { composeMessages, type Prompt, type Situation } from './request.ts'
import { createThinkingSplitter } from './thinking.ts'

const STOP_REASONS: Record<string, StopReason> = { length: 'max_tokens', content_filter: 'refusal' }
const EMPTY: Failure = { kind: 'other', message: 'The model gave no answer. Try again, or choose another model.' }

export interface Conversation extends Situation {
  file: string
  model: string
}

export interface TurnHost {
  setup: Setup
  endpoint: Endpoint
  signal: AbortSignal
  show(update: SessionUpdate): Promise<void>
}

/** One prompt and its answer. A prompt that got no answer is not remembered, so that trying again does not repeat it. */
export async function takeTurn(
  conversation: Conversation,
  prompt: Prompt,
  { setup, endpoint, signal, show }: TurnHost,
): Promise<Result<PromptResponse, Failure>> {
  const messages = await composeMessages(setup, conversation, prompt, signal)
  const before = conversation.exchanges
  const splitter = createThinkingSplitter()
  let answer = ''

  function remember(exchange: Exchange): Promise<void> {
    conversation.exchanges = [...before, exchange]
    return saveConversation(conversation.file, conversation.exchanges)
  }

  async function pass(pieces: Piece[]): Promise<void> {
    for (const { kind, text } of pieces) {
      // The first word tells Signalbox that the conversation can be resumed, even after a kill.
      if (kind === 'text' && !answer) await remember({ prompt: prompt.text, answer: CUT_OFF })
      if (kind === 'text') answer += text
      const sessionUpdate = kind === 'text' ? 'agent_message_chunk' : 'agent_thought_chunk'
      await show({ sessionUpdate, content: { type: 'text', text } })
    }
  }

  const onPiece = (piece: Piece) => pass(piece.kind === 'text' ? splitter.push(piece.text) : [piece])
  const completed = await endpoint.complete({ model: conversation.model, messages }, onPiece, signal)
  await pass(splitter.end())
  const stopReason = (completed.ok && STOP_REASONS[completed.value.finish]) || 'end_turn'
  const whole = completed.ok && stopReason === 'end_turn'
  if (answer) await remember({ prompt: prompt.text, answer: whole ? answer : `${answer}\n${CUT_OFF}` })
  signal.throwIfAborted()
  if (!completed.ok) return completed
  if (whole && !answer) return fail(EMPTY)

  const counted = completed.value.usage
  const input = counted?.prompt_tokens ?? 0
  const outputTokens = counted?.completion_tokens ?? 0
  const cachedReadTokens = counted?.prompt_tokens_details?.cached_tokens ?? 0
  const totalTokens = input + outputTokens
  await show({ sessionUpdate: 'usage_update', used: totalTokens, size: setup.contextTokens })
  const usage = { totalTokens, inputTokens: input - cachedReadTokens, outputTokens, cachedReadTokens }
  return ok({ stopReason, usage })
}
