export type FailureKind =
  | 'signed-out'
  | 'rate-limit'
  | 'overloaded'
  /** The agent no longer knows the conversation that it was asked to resume. */
  | 'context-lost'
  /** The agent's program was not found. */
  | 'not-found'
  | 'no-folder'
  /** The folder configures the agent, and the user has not agreed to that. */
  | 'untrusted'
  /** Auto should be confined, this machine cannot do that, and the user has not agreed to go without. */
  | 'no-sandbox'
  /** The program is there, but could not be started. */
  | 'no-start'
  /** Signalbox ended, by a quit or a crash, during the turn. */
  | 'interrupted'
  | 'other'

export interface Failure {
  kind: FailureKind
  /** What happened and what to do next, in plain words. */
  message: string
  /** It cut a prompt's turn short, or is a limit that cut any short. Trying again means sending the last prompt again. */
  unanswered?: boolean
  /** When the limit that was reached ends, if the agent has said. */
  resetsAt?: number
  /** Set while the session waits for that: when it goes on by itself. */
  resumesAt?: number
  /** The ids of the queued messages that only this limit, or this failed start, holds back. */
  heldBack?: string[]
}

export const INTERRUPTED: Failure = {
  kind: 'interrupted',
  message: 'Signalbox was closed while the agent was at work.',
  unanswered: true,
}

/** The prompt is still in the queue, so going on only has to release it. */
export const INTERRUPTED_BEFORE_TURN: Failure = {
  kind: 'interrupted',
  message: 'Signalbox was closed before the agent got your message.',
}

const CONTINUE = 'Your work on this message was interrupted. Check what is already done, then finish it.'

/** Repeats the prompt, since the agent may have been ended before it read it. */
export function continuationOf(prompt: string): string {
  return prompt.startsWith(CONTINUE) ? prompt : `${CONTINUE}\n\n${prompt}`
}

/** The prompt that a continuation repeats. Any other is given as it is. */
export const promptBehind = (text: string): string =>
  text.startsWith(CONTINUE) ? text.slice(CONTINUE.length).trimStart() : text

/** The agent never ran, so the transcript has nothing to say about it and no prompt was used up. */
export function failedToStart(failure: Failure): boolean {
  return ['not-found', 'no-folder', 'untrusted', 'no-sandbox', 'no-start'].includes(failure.kind)
}
