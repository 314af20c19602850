import type { Decider, Decision } from '../policy/request.ts'

/** Longer than any command that the history holds. */
export const MAX_QUERY_CHARS = 500

export interface DecisionQuery {
  /** Every word of it must occur. No character has a meaning of its own. */
  text: string
  by?: Decider
  /** The `older` of the page before. */
  before?: number
}

export interface PastDecision extends Decision {
  id: number
  session: string
  ts: number
}

export interface DecisionPage {
  /** Newest first. */
  rows: PastDecision[]
  /** Where the next page starts, if there is one. */
  older?: number
}

const DECIDER_NAMES: Record<Decider, string> = { user: 'you', rule: 'a rule', mode: 'the mode', guard: 'the guard' }

export function describeOutcome({ verdict, by }: Decision): string {
  if (verdict === 'expired') return 'Expired unanswered'
  const deed = verdict === 'allow' ? 'Allowed' : 'Denied'
  return by ? `${deed} by ${DECIDER_NAMES[by]}` : deed
}
