import type { Failure } from '#core/session/failure.ts'
import { oneLine } from '#core/text.ts'
import type { AssistantMessage, ResultMessage, SystemMessageOf } from './messages.ts'

/** A gateway may answer with a whole web page; the rest is in the log. */
const QUOTE_CHARS = 600

/** The window has a button for this, and the command line has none. */
const HOW_TO_SIGN_IN = '“claude auth login” signs you in from a terminal.'

/** The last step of a structured answer is a tool call. */
const GOOD_ENDS = new Set(['success', 'completed', 'end_turn', 'stop_sequence', 'tool_use'])
const CAUSES = new Map([
  ['hook_stopped', 'One of your Claude Code hooks stopped the turn.'],
  ['stop_hook_prevented', 'One of your Claude Code hooks stopped the turn.'],
  ['max_tokens', 'The answer reached the model’s length limit.'],
  ['refusal', 'The model refused to go on.'],
])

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

/** A turn that Claude reports without an error, although the model had not finished. */
export function cutShort({ subtype, terminal_reason, stop_reason }: ResultMessage): Failure | undefined {
  // A slash command, or an older Claude, gives no reasons.
  const reason = [subtype, terminal_reason, stop_reason].find((each) => each !== undefined && !GOOD_ENDS.has(each))
  if (reason === undefined) return undefined
  const cause =
    CAUSES.get(reason) ?? `Claude Code ended the turn early, for the reason “${oneLine(reason, QUOTE_CHARS)}”.`
  return { kind: 'other', message: `${cause} The work may be unfinished. Send a message to let it go on.` }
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

export function refusalText(message: SystemMessageOf<'model_refusal_fallback' | 'model_refusal_no_fallback'>): string {
  const next = message.subtype === 'model_refusal_fallback' ? message.fallback_model : undefined
  const what = next
    ? `The model refused to answer, so Claude Code went on with ${next}.`
    : 'The model refused to answer.'
  const words = [message.content, message.api_refusal_explanation].filter(Boolean).join(' ')
  return words ? `${what} Claude Code said: ${oneLine(words, QUOTE_CHARS)}` : what
}

export function lostWritesText({ error_code, lost }: SystemMessageOf<'session_writes_lost'>): string {
  const cause = error_code === 'EDQUOT' ? 'your disk quota is used up' : 'the disk is full'
  if (!lost.includes('transcript')) return `Claude Code could not save its settings, because ${cause}.`
  return `Claude Code could not save all of this conversation, because ${cause}. It may have forgotten the last part when it goes on.`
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

export const BARE_MODE: Failure = {
  kind: 'other',
  message:
    'Claude Code started in bare mode, where Signalbox cannot check its steps, so your message was not sent. Remove “--bare” from its arguments, or CLAUDE_CODE_SIMPLE from its settings.',
}

export const SILENT: Failure = {
  kind: 'other',
  message:
    'Claude Code started but never answered, so your message was not sent. Check that “claude” runs in a terminal.',
}
