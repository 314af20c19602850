/** What kind of failure it was, for programs. The sentence beside it is for people, and no code compares it. */
export const ERROR_CODES = [
  /** The call does not fit the contract. */
  'invalid',
  'not-found',
  /** An agent's own process asked for what only the user may do. */
  'forbidden',
  /** What was to be replaced has changed since the client read it. */
  'conflict',
  'cancelled',
  /** The host is gone, or is closing. */
  'disconnected',
  /** The client and the host are of different releases. */
  'other-version',
  /** Code threw where it should have given a result. */
  'internal',
  /** Any other expected failure. */
  'failed',
] as const
export type ErrorCode = (typeof ERROR_CODES)[number]

/** An expected failure is a value. Its error is a sentence that tells the user what to do next. */
export type Result<T, E = string> = { ok: true; value: T } | { ok: false; error: E; code?: ErrorCode }

/** A result that has crossed the contract. There, every failure has a code. */
export type Reply<T> = { ok: true; value: T } | { ok: false; error: string; code: ErrorCode }

export function ok(): Result<void, never>
export function ok<T>(value: T): Result<T, never>
export function ok<T>(value?: T): Result<T | undefined, never> {
  return { ok: true, value }
}

export function fail(error: string, code: ErrorCode): Reply<never>
export function fail<E>(error: E): Result<never, E>
export function fail<E>(error: E, code?: ErrorCode): Result<never, E> {
  return code ? { ok: false, error, code } : { ok: false, error }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown)
}
