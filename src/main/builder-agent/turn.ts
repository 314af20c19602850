import type { PromptResponse, SessionUpdate, StopReason } from '@agentclientprotocol/sdk'
import { fail, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import { oneLine } from '#core/text.ts'
import type { Completion, Endpoint, Piece } from '../host/agents/builder/endpoint.ts'
import type { Setup } from '../host/agents/builder/setup.ts'
import { CUT_OFF, type Exchange, saveConversation } from './conversation.ts'
import { cutPrompt, lengthOf, NEVER_CUT_CHARS } from './cut-prompt.ts'
import { createReplacementGate } from './replacements.ts'
import { composeMessages, type Prompt, type Situation } from './request.ts'
import { createThinkingSplitter } from './thinking.ts'

/** By `finish_reason`. Beside OpenAI's `stop`, these are the words of servers that pass on their model's own. */
const STOP_REASONS = new Map<string, StopReason>([
  ...['stop', 'eos', 'eos_token', 'end_turn', 'stop_sequence'].map((finish) => [finish, 'end_turn'] as const),
  ['length', 'max_tokens'],
  ['max_tokens', 'max_tokens'],
  ['content_filter', 'refusal'],
])
const EMPTY: Failure = { kind: 'other', message: 'The model gave no answer. Try again, or choose another model.' }

const unknownEnd = (finish: string): Failure => ({
  kind: 'other',
  message: `The server ended the answer with “${oneLine(finish, 60)}”, so it may be incomplete. Send a message to go on.`,
})

const unseenFile = (path: string): Failure => ({
  kind: 'other',
  message:
    `The model began to replace ${path}, which it was never shown, so it was stopped and the file is as it was. ` +
    'Name the file in a message to have it sent. One that is too large for the context, ignored or secret cannot be.',
})

export interface Conversation extends Situation {
  model: string
  /** The longest request that the server is known to have read whole, and for which model. */
  longestRead?: { model: string; length: number }
}

export interface TurnContext {
  setup: Setup
  endpoint: Endpoint
  signal: AbortSignal
  show(update: SessionUpdate): Promise<void>
}

/** Only a known end of an answer to the whole request counts. */
function endOf(
  completed: Result<Completion, Failure>,
  length: number,
): Result<Pick<Completion, 'usage'> & { stopReason: StopReason }, Failure> {
  if (!completed.ok) return completed
  const { finish, usage } = completed.value
  const cut = cutPrompt(length, usage)
  if (cut) return fail(cut)
  const stopReason = STOP_REASONS.get(finish.toLowerCase())
  return stopReason ? ok({ stopReason, usage }) : fail(unknownEnd(finish))
}

/** One prompt and its answer. A prompt that got no answer is not remembered, so that trying again does not repeat it. */
export async function takeTurn(
  conversation: Conversation,
  prompt: Prompt,
  { setup, endpoint, signal, show }: TurnContext,
): Promise<Result<PromptResponse, Failure>> {
  const { messages, project } = await composeMessages(setup, conversation, prompt, signal)
  const { model, folder, longestRead } = conversation
  const length = lengthOf(messages)
  const mayBeCut = length > Math.max(NEVER_CUT_CHARS, longestRead?.model === model ? longestRead.length : 0)
  const gate = createReplacementGate(folder, project, mayBeCut)
  const refused = new AbortController()
  const before = conversation.exchanges
  const splitter = createThinkingSplitter()
  let answer = ''

  function remember(exchange: Exchange): Promise<void> {
    conversation.exchanges = [...before, exchange]
    return saveConversation(conversation.file, conversation.exchanges)
  }

  async function say(text: string): Promise<void> {
    if (text === '') return
    // The first word tells Signalbox that the conversation can be resumed, even after a kill.
    if (!answer) await remember({ prompt: prompt.text, answer: CUT_OFF })
    answer += text
    await show({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
  }

  async function pass(pieces: Piece[]): Promise<void> {
    for (const { kind, text } of pieces) {
      if (kind === 'text') await say(await gate.push(text))
      else await show({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text } })
    }
    if (gate.unseen()) refused.abort()
  }

  const onPiece = (piece: Piece) => pass(piece.kind === 'text' ? splitter.push(piece.text) : [piece])
  const completed = await endpoint.complete({ model, messages }, onPiece, AbortSignal.any([signal, refused.signal]))
  await pass(splitter.end())
  const unseen = gate.unseen()
  const ended = unseen ? fail(unseenFile(unseen)) : endOf(completed, length)
  if (ended.ok && !signal.aborted) await say(gate.held())
  const whole = ended.ok && ended.value.stopReason === 'end_turn'
  if (answer) await remember({ prompt: prompt.text, answer: whole ? answer : `${answer}\n${CUT_OFF}` })
  signal.throwIfAborted()
  if (!ended.ok) return ended
  if (whole && !answer) return fail(EMPTY)
  if (mayBeCut) conversation.longestRead = { model, length }

  const { stopReason, usage: counted } = ended.value
  const input = counted?.prompt_tokens ?? 0
  const outputTokens = counted?.completion_tokens ?? 0
  const cachedReadTokens = counted?.prompt_tokens_details?.cached_tokens ?? 0
  const totalTokens = input + outputTokens
  await show({ sessionUpdate: 'usage_update', used: totalTokens, size: setup.contextTokens })
  const usage = { totalTokens, inputTokens: input - cachedReadTokens, outputTokens, cachedReadTokens }
  return ok({ stopReason, usage })
}
