import { z } from 'zod'
import { PURPOSES } from '../session/handoff.ts'
import { id, takes } from './operation.ts'

export const handoffOperations = {
  /** Ends the agent's process, and starts its own interface or its sign-in in a terminal. */
  handOver: takes({ session: id, purpose: z.enum(PURPOSES) }).gives(),
  /** Ends that program. Answers once the turns made there are stored. */
  takeBack: takes({ session: id }).gives(),
}
