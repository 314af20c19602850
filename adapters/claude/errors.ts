import type { Failure } from '#core/session/failure.ts'
import { oneLine } from '#core/text.ts'
import type { AssistantMessage, ResultMessage, SystemMessageOf } from './messages.ts'

/** A gateway may answer with a whole web page; the rest is in the log. */
const QUOTE_CHARS = 600

/** The window has a button for this, and the command line has none. */
const HOW_TO_SIGN_IN = '“claude auth login” signs you in from a terminal.'

/** `cause` is the message in which Claude Code named the API error, if there was one. */
export function failureOf(result: ResultMessage, cause: AssistantMessage | undefined): Failure {
  const errors = result.errors.filter((error) => !error.startsWith('[ede_diagnostic]'))
  const words = oneLine(errors.join(' ') || (result.result ?? ''), QUOTE_CHARS)
  const quote = words && ` Claude Code said: ${words}`
  const status = result.api_error_status ?? Number(/API Error: (\d{3})\b/.exec(words)?.[1])

  if (result.startup_failure_reason === 'resume_target_not_found' || words.startsWith('No conversation found')) {
    return {
      kind: 'context-lost',
      message: 'Claude Code no longer has this conversation, so its earlier context is gone. Start afresh to go on.',
    }
  }
  if (cause?.api_error === 'no_credential' || words.startsWith('Not logged in')) {
    return {
      kind: 'signed-out',
      message: `Claude Code is not signed in. Sign in, then send your message again. ${HOW_TO_SIGN_IN}`,
    }
  }
  if (status === 401 || cause?.error === 'authentication_failed') {
    return {
      kind: 'signed-out',
      message: `Claude Code's sign-in or API key was refused. Sign in or correct the key, then send your message again. ${HOW_TO_SIGN_IN}`,
    }
  }
  if (status === 429 || cause?.error === 'rate_limit') {
    // Claude's own words are worth quoting only when they say for how long.
    const reset = /\breset/i.test(words) ? quote : ''
    return {
      kind: 'rate-limit',
      message: `You have reached a Claude rate or usage limit. Wait a while or choose another model, then send your message again.${reset}`,
    }
  }
  if (status === 529 || cause?.error === 'overloaded') {
    return {
      kind: 'overloaded',
      message: "Claude's servers are overloaded. Wait a moment or choose another model, then send your message again.",
    }
  }
  return { kind: 'other', message: `Claude Code could not finish this turn. ${adviceFor(cause, words)}${quote}` }
}

function adviceFor(cause: AssistantMessage | undefined, words: string): string {
  if (cause?.error === 'billing_error') return "Check your account's credit or plan."
  if (cause?.error === 'model_not_found') return 'Choose another model.'
  if (/prompt is too long/i.test(words)) return 'Send /compact to shorten the conversation.'
  return 'Send a message to try again.'
}

export function handshakeFailure(error: string | undefined): Failure {
  const quote = error ? ` It said: ${oneLine(error, QUOTE_CHARS)}` : ''
  return {
    kind: 'other',
    message: `Claude Code would not let Signalbox check its steps, so your message was not sent. Run “claude update” and try again.${quote}`,
  }
}

export function retryText({ attempt, max_retries, error_status }: SystemMessageOf<'api_retry'>): string {
  const progress = attempt && max_retries ? ` (${attempt} of ${max_retries})` : ''
  return `${retryCause(error_status)} Trying again${progress}.`
}

function retryCause(status: number | undefined): string {
  switch (status) {
    case undefined:
      return 'The connection to Claude failed.'
    case 401:
      return 'Claude refused the credentials.'
    case 429:
      return 'Claude is limiting requests.'
    case 529:
      return 'Claude is busy.'
    default:
      return `Claude answered with error ${status}.`
  }
}

export const SILENT: Failure = {
  kind: 'other',
  message:
    'Claude Code started but never answered, so your message was not sent. Check that “claude” runs in a terminal.',
}
