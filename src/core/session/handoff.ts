import type { SessionView } from './session.ts'

export const PURPOSES = ['conversation', 'sign-in'] as const
export type Purpose = (typeof PURPOSES)[number]

/** The agent's own program runs in a terminal, in the place of the transcript. */
export interface Handoff {
  id: string
  purpose: Purpose
  /** How the program failed. The session is back already, and only the last screen is kept, to be read. */
  problem?: string
}

export type HandedView = SessionView & { handoff?: Handoff }

export const handoffOf = (session: HandedView): Handoff | undefined => session.handoff

/** The agent's own program is running in the session's terminal. */
export const isAway = ({ handoff }: HandedView): boolean => handoff !== undefined && handoff.problem === undefined

/** Nothing would be cut short if the agent's process were ended now. */
export const isAtRest = ({ status }: SessionView): boolean => status === 'idle' || status === 'failed'
