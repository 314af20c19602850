export type FailureKind =
  | 'signed-out'
  | 'rate-limit'
  | 'overloaded'
  /** The agent no longer knows the conversation that it was asked to resume. */
  | 'context-lost'
  /** The agent's program was not found. */
  | 'not-found'
  | 'other'

export interface Failure {
  kind: FailureKind
  /** What happened and what to do next, in plain words. */
  message: string
}
