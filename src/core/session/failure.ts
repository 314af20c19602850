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
  /** The program is there, but could not be started. */
  | 'no-start'
  | 'other'

export interface Failure {
  kind: FailureKind
  /** What happened and what to do next, in plain words. */
  message: string
  /** It cut a prompt's turn short, so trying again means sending that prompt again. */
  unanswered?: boolean
}

/** The agent never ran, so the transcript has nothing to say about it and no prompt was used up. */
export function failedToStart(failure: Failure): boolean {
  return ['not-found', 'no-folder', 'untrusted', 'no-start'].includes(failure.kind)
}
