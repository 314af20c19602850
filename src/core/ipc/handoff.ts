import { z } from 'zod'
import type { SessionView } from '../session/session.ts'
import { id, takes } from './operation.ts'

const purpose = z.enum(['conversation', 'sign-in'])
export type Purpose = z.infer<typeof purpose>

/** The agent's own program has the session's Terminal tab. */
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

export const handoffOperations = {
  /** Ends the agent's process, and starts its own interface or its sign-in in the Terminal tab. */
  handOver: takes({ session: id, purpose }).gives(),
  /** Ends that program. Answers once the turns made there are stored. */
  takeBack: takes({ session: id }).gives(),
}
