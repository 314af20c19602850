import { z } from 'zod'
import type { Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import { oneLine } from '#core/text.ts'
import type { Outcome } from '../turn-ending.ts'
import { openedThread, type Turn, type TurnError } from './messages.ts'

/** A gateway may answer with a whole web page; the rest is in the log. */
const QUOTE_CHARS = 600

/** The window has a button for this, and the command line has none. */
const HOW_TO_SIGN_IN = '“codex login” signs you in from a terminal.'
const AGAIN = 'then send your message again.'

const httpInfo = z.record(z.string(), z.object({ httpStatusCode: z.number() }))
const noAccount = z.object({ account: z.null(), requiresOpenaiAuth: z.literal(true) })

function statusOf({ codexErrorInfo }: TurnError): number | undefined {
  return Object.values(httpInfo.safeParse(codexErrorInfo).data ?? {})[0]?.httpStatusCode
}

function quote(words: string): string {
  return words.trim() && ` Codex said: ${oneLine(words, QUOTE_CHARS)}`
}

/** Why a turn failed. */
export function failureOf(error: TurnError = { message: '' }): Failure {
  const { codexErrorInfo: info } = error
  const words = oneLine(error.message, QUOTE_CHARS)
  const status = statusOf(error)

  const variable = /^Missing environment variable: `(\w+)`/.exec(words)?.[1]
  if (variable) {
    return { kind: 'signed-out', message: `Codex has no API key. Set ${variable} in its environment, ${AGAIN}` }
  }
  if (status === 401 || info === 'unauthorized') {
    return {
      kind: 'signed-out',
      message: `Codex's sign-in or API key was refused. Sign in or correct the key, ${AGAIN} ${HOW_TO_SIGN_IN}`,
    }
  }
  if (info === 'usageLimitExceeded') {
    const reset = /try again (at .+?)\.?$/i.exec(words)?.[1]
    const advice = reset ? `It resets ${reset}. Wait until then or add credits` : "Check your account's credit or plan"
    return {
      kind: 'rate-limit',
      message: `You have reached your Codex usage limit. ${advice}, ${AGAIN}${reset ? '' : quote(words)}`,
    }
  }
  if (status === 429 || info === 'rateLimitExceeded') {
    return {
      kind: 'rate-limit',
      message: `You have reached a Codex rate limit. Wait a while or choose another model, ${AGAIN}`,
    }
  }
  if (status === 503 || status === 529 || info === 'serverOverloaded') {
    return {
      kind: 'overloaded',
      message: `Codex's servers are overloaded. Wait a moment or choose another model, ${AGAIN}`,
    }
  }
  return { kind: 'other', message: `Codex could not finish this turn. ${adviceFor(info)}${quote(words)}` }
}

/** The driver and the parsers share it, so that they cannot disagree. */
export function outcomeOf({ status, error }: Pick<Turn, 'status' | 'error'>): Outcome<Failure> {
  if (status === 'failed') return { outcome: 'failed', failure: failureOf(error) }
  if (status === 'completed' || status === 'interrupted') return { outcome: status }
  const message = `Codex ended the turn in the state “${oneLine(status ?? 'unknown', QUOTE_CHARS)}”, so the work may be unfinished. Send a message to let it go on.`
  return { outcome: 'failed', failure: { kind: 'other', message } }
}

function adviceFor(info: unknown): string {
  if (info === 'modelNotFound') return 'Choose another model.'
  if (info === 'contextWindowExceeded')
    return 'The conversation is too long for the model: send /compact, or start a new session.'
  if (typeof info === 'string' && info.endsWith('SpendLimitExceeded')) return "Check your account's spending limit."
  return 'Send a message to try again.'
}

/** The failure that a reply means, if it keeps a prompt from becoming a turn. */
export function refusalIn(method: string, reply: Result<unknown>): Failure | undefined {
  switch (method) {
    case 'account/read':
      if (!reply.ok || !noAccount.safeParse(reply.value).success) return undefined
      return { kind: 'signed-out', message: `Codex is not signed in. Sign in, ${AGAIN} ${HOW_TO_SIGN_IN}` }
    case 'thread/start':
    case 'thread/fork':
    case 'thread/resume':
      if (!reply.ok) return threadFailure(reply.error)
      return openedThread.safeParse(reply.value).success ? undefined : notSent('')
    case 'initialize':
    case 'config/read':
    case 'turn/start':
    case 'thread/compact/start':
      return reply.ok ? undefined : notSent(reply.error)
    default:
      return undefined
  }
}

function threadFailure(words: string): Failure {
  if (/no rollout found|invalid (session|thread) id/i.test(words)) {
    return {
      kind: 'context-lost',
      message: 'Codex no longer has this conversation, so its earlier context is gone. Start afresh to go on.',
    }
  }
  if (!/active writer/i.test(words)) return notSent(words)
  return {
    kind: 'other',
    message: `This conversation is open in another Codex window or terminal. Close it there, ${AGAIN}`,
  }
}

function notSent(words: string): Failure {
  const advice = 'Check that “codex” works in a terminal and is up to date'
  return { kind: 'other', message: `Codex did not take your message. ${advice}, then send it again.${quote(words)}` }
}

export const UNCHECKABLE: Failure = {
  kind: 'other',
  message:
    'Codex would not run the hook through which Signalbox checks its steps, so your message was not sent. Update Codex, or ask whoever manages it to allow hooks.',
}

export const UNCHECKED: Failure = {
  kind: 'other',
  message: 'Codex started a command that Signalbox had not checked, so it was stopped. Update Codex and Signalbox.',
}

export const SILENT: Failure = {
  kind: 'other',
  message: 'Codex started but never answered, so your message was not sent. Check that “codex” runs in a terminal.',
}

export function retryText(error: TurnError): string {
  const [, attempt, limit] = /(\d{1,4})\/(\d{1,4})/.exec(error.message) ?? []
  return `${retryCause(statusOf(error))} Trying again${attempt ? ` (${attempt} of ${limit})` : ''}.`
}

function retryCause(status: number | undefined): string {
  switch (status) {
    case undefined:
      return 'The connection to the model failed.'
    case 401:
      return "The model's server refused the credentials."
    case 429:
      return "The model's server is limiting requests."
    case 503:
    case 529:
      return "The model's server is busy."
    default:
      return `The model's server answered with error ${status}.`
  }
}
