import type { Failure } from '#core/session/failure.ts'
import type { ChatMessage, Completion } from '../host/agents/builder/endpoint.ts'

/** No server cuts a request to fewer tokens. A smaller count means that it counts in some way of its own. */
const MIN_CUT_TOKENS = 1000
/** Code runs at three or four characters a token, and prose at five. */
const MAX_CHARS_PER_TOKEN = 6
/** The smallest context is 2,048 tokens, which holds this much of any code. */
export const NEVER_CUT_CHARS = 6000

/** A run of spaces or of one sign may be a single token, so it counts as one character. */
export function lengthOf(messages: ChatMessage[]): number {
  const texts = messages.flatMap(({ content }) =>
    typeof content === 'string' ? content : (content ?? []).map((part) => (part.type === 'text' ? part.text : '')),
  )
  return texts.join('').replace(/\s+|([^\p{L}\p{N}])\1+/gu, ' ').length
}

/** Some servers drop what does not fit their context without a word. Only their count of tokens shows it. */
export function cutPrompt(length: number, usage: Completion['usage']): Failure | undefined {
  const tokens = usage?.prompt_tokens ?? 0
  if (tokens < MIN_CUT_TOKENS || length <= NEVER_CUT_CHARS) return undefined
  // Contexts come in powers of two, and a request that fills one exactly was cut to it.
  const fillsContext = Number.isInteger(Math.log2(tokens)) && length > 3 * tokens
  if (!fillsContext && length <= MAX_CHARS_PER_TOKEN * tokens) return undefined
  const message =
    `The server cut the request short: it read ${tokens.toLocaleString('en')} tokens of some ` +
    `${length.toLocaleString('en')} characters, so the model did not see all of it. ` +
    'Give the model a larger context (OLLAMA_CONTEXT_LENGTH in Ollama), or lower its size in the builder’s settings.'
  return { kind: 'other', message }
}
