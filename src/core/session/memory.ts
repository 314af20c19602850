/** What an agent remembers: one of its conversations, whole or only up to `at`. With no id, nothing. */
export interface Memory {
  nativeId: string | null
  at?: string
  /** It is another session's conversation, which this one forks at its first start. */
  borrowed?: boolean
}

export interface ForkPoint extends Memory {
  /** It undoes a rewind that overwrote no files, and so has no checkpoint in git. */
  alone?: boolean
}

/** The places at which an agent can take up its conversations, in a form that can be stored as JSON. */
export interface SavedForks {
  /** By checkpoint. */
  points: Record<string, ForkPoint>
  /** By conversation, where it ends. */
  ends: Record<string, string>
  /** Where the last rewind led. */
  chosen?: Memory
}
