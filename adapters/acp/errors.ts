import { z } from 'zod'
import type { Failure } from '#core/session/failure.ts'
import { oneLine } from '#core/text.ts'
import type { RpcError } from './messages.ts'
import type { Greeting } from './replies.ts'

/** A gateway may answer with a whole web page; the rest is in the log. */
const QUOTE_CHARS = 600
const AUTH_REQUIRED = -32000

const CHECK_COMMAND = 'Check its command in Settings: many agents need an argument such as “--acp” or “acp”.'

/** An agent that knows Signalbox words its failure itself, and names the kind in the error's data. */
const worded = z.object({ signalboxFailure: z.enum(['signed-out', 'rate-limit', 'overloaded', 'other']) })

const details = z.object({ details: z.string() })

/** The agent's own words, without the wrappers that SDKs and model APIs put around them. */
export function wordsOf({ message, data }: RpcError): string {
  const text = details.safeParse(data).data?.details ?? message.replace(/^Internal error: /, '')
  const line = oneLine(text, QUOTE_CHARS)
  return /"message": ?"((?:[^"\\]|\\.)+)"/.exec(line)?.[1] ?? line
}

function quote(error: RpcError): string {
  const words = wordsOf(error)
  return words && ` It said: ${words}`
}

/** The agent's own advice, if it names a command. It marks that as Markdown would, and a failure is plain text. */
function howToSignIn(greeting: Greeting | undefined): string {
  const advice = greeting?.authMethods.find(({ description }) => /\brun `/i.test(description))?.description
  if (!advice) return 'Run it in a terminal and sign in'
  return oneLine(advice, QUOTE_CHARS)
    .replace(/`([^`]*)`/g, '“$1”')
    .replace(/\.$/, '')
}

/** Agents agree on no codes: some pass on the model API's HTTP status, and others only its words. */
function commonFailure(error: RpcError, greeting: Greeting | undefined): Failure | undefined {
  const { code } = error
  const words = wordsOf(error)
  if (code === 429 || /rate.?limit|quota|too many requests|usage limit/i.test(words)) {
    const message = `The agent has reached a rate or usage limit. Wait a while or choose another model, then send your message again.${quote(error)}`
    return { kind: 'rate-limit', message }
  }
  if (code === 503 || code === 529 || /overloaded/i.test(words)) {
    const message =
      "The model's servers are overloaded. Wait a moment or choose another model, then send your message again."
    return { kind: 'overloaded', message }
  }
  if (
    code === AUTH_REQUIRED ||
    code === 401 ||
    /api.?key|unauthori[sz]ed|unauthenticated|authentication/i.test(words)
  ) {
    const message = `The agent is not signed in, or its API key was refused. ${howToSignIn(greeting)}, or correct the key, then send your message again.${quote(error)}`
    return { kind: 'signed-out', message }
  }
  return undefined
}

export function failureOf(method: string, error: RpcError, greeting: Greeting | undefined): Failure {
  const kind = worded.safeParse(error.data).data?.signalboxFailure
  if (kind) return { kind, message: oneLine(error.message, 2 * QUOTE_CHARS) }
  const common = commonFailure(error, greeting)
  if (common) return common
  switch (method) {
    case 'initialize':
      return notAcp(quote(error))
    case 'session/load':
    case 'session/resume':
      return {
        kind: 'context-lost',
        message: `The agent could not resume this conversation, so its earlier context is gone. Start afresh to go on.${quote(error)}`,
      }
    case 'session/new':
      return {
        kind: 'other',
        message: `The agent could not start a conversation. Send a message to try again.${quote(error)}`,
      }
    default:
      return {
        kind: 'other',
        message: `The agent could not finish this turn. Send a message to try again.${quote(error)}`,
      }
  }
}

export function notAcp(said = ''): Failure {
  return { kind: 'other', message: `The program does not speak the Agent Client Protocol. ${CHECK_COMMAND}${said}` }
}

export function wrongVersion(version: number): Failure {
  const message = `The agent speaks version ${version} of the Agent Client Protocol, and Signalbox version 1. Update the older of the two.`
  return { kind: 'other', message }
}

export function silence(method: string): Failure {
  const message =
    method === 'initialize'
      ? `The program did not answer, so it may not speak the Agent Client Protocol. ${CHECK_COMMAND}`
      : 'The agent took too long to open the conversation. Check that it starts in a terminal, then send your message again.'
  return { kind: 'other', message }
}

/** A turn that the agent ended before its work was done. Only a known good end is a success. */
export function cutShort(stopReason: string | undefined): Failure | undefined {
  switch (stopReason) {
    case 'max_tokens':
      return { kind: 'other', message: 'The answer reached the model’s length limit. Send a message to let it go on.' }
    case 'max_turn_requests':
      return {
        kind: 'other',
        message: 'The agent reached its limit of steps for one turn. Send a message to let it go on.',
      }
    case 'refusal':
      return {
        kind: 'other',
        message: 'The model refused to go on. Put your message another way, or choose another model.',
      }
    case 'end_turn':
    case 'cancelled':
      return undefined
    default: {
      const reason =
        stopReason === undefined ? 'without saying why' : `for the reason “${oneLine(stopReason, QUOTE_CHARS)}”`
      const message = `The agent ended the turn ${reason}, so the work may be unfinished. Send a message to let it go on.`
      return { kind: 'other', message }
    }
  }
}
