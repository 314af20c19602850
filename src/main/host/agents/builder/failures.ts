import { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai'
import { messageOf } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import { oneLine } from '#core/text.ts'
import type { Setup } from './setup.ts'

/** A gateway may answer with a whole web page. */
const QUOTE_CHARS = 300
const TOO_LONG = /context.{0,20}(length|size|window)|too (long|many tokens)|maximum.{0,20}tokens/i
const NO_MODEL = /model.{0,200}(not found|not exist|not loaded)|(no|invalid|unknown|not a valid) model/i

export type Server = Pick<Setup, 'address' | 'key' | 'certificates'>

const other = (message: string): Failure => ({ kind: 'other', message })

export const notAnApi = ({ address }: Server, said = '') =>
  other(`${address} does not answer as an OpenAI-compatible API. Check the address: most end in /v1.${said}`)

export const brokenOff = ({ address }: Server, said = '') =>
  other(`The answer from ${address} broke off. Send a message to let it go on.${said}`)

const rootOf = (error: unknown): unknown => (error instanceof Error && error.cause ? rootOf(error.cause) : error)

function wordsOf(error: unknown, key: string | undefined): string {
  const root = rootOf(error instanceof AggregateError ? error.errors[0] : error)
  if (root instanceof AggregateError) return wordsOf(root, key)
  const words = messageOf(root).replace(/^\d{3} (status code \(no body\))?/, '')
  // Some servers repeat the key that they refuse, and these words are logged.
  return oneLine(key ? words.replaceAll(key, '[the key]') : words, QUOTE_CHARS)
}

/** What went wrong in a call, and what to do about it. */
export function explain(error: unknown, server: Server, model?: string): Failure {
  const { address, key } = server
  const words = wordsOf(error, key)
  const said = words && ` It said: ${words}`
  if (error instanceof APIConnectionTimeoutError)
    return other(`${address} took too long to answer. Check that the server is running, and not busy.`)
  if (error instanceof APIConnectionError)
    return other(`${address} cannot be reached (${words}). Start the server, or correct the address in Settings.`)
  if (!(error instanceof APIError)) return model === undefined ? notAnApi(server) : brokenOff(server, ` (${words})`)

  const { status } = error
  if (status === 401 || (status === 403 && !key)) {
    const problem = key ? 'refused the key. Correct it' : 'needs a key. Add one'
    return { kind: 'signed-out', message: `${address} ${problem} in Settings.${said}` }
  }
  if (status === 402 || status === 429)
    return { kind: 'rate-limit', message: `${address} has reached a rate or credit limit. Try again later.${said}` }
  if (model !== undefined && NO_MODEL.test(words))
    return other(`${address} has no model “${model}”. Install it there, or choose another.${said}`)
  if (status === 413 || TOO_LONG.test(words))
    return other(`The request is too long for the model. Lower the context size in Settings.${said}`)
  if (status === 404 || status === 405) return notAnApi(server, said)
  if (status === 503 || status === 529)
    return { kind: 'overloaded', message: `${address} is busy, or still loading. Try again in a moment.${said}` }
  return other(`${address} answered with an error${status ? ` (${status})` : ''}. Try again.${said}`)
}
