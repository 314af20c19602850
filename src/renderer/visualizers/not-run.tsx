import { textOf } from '#core/transcript/content.ts'
import type { StepItem } from '#core/transcript/item.ts'
import { LongText } from '../ui/long-text.tsx'
import { neverRan } from './events.ts'

const REFUSERS = new Map([
  ['user', 'You refused this.'],
  ['guard', 'The guard blocked this.'],
  ['mode', 'The permission mode does not allow this.'],
  ['rule', 'A permission rule refused this.'],
  ['hook', 'A hook refused this.'],
])

function accountOf({ state, decision, observation }: StepItem): { who: string; why: string } | undefined {
  const told = observation && neverRan(observation) ? textOf(observation.content) : ''
  const rejection = observation?.kind === 'UserRejectObservation' ? observation : undefined
  if (state === 'denied' || rejection) {
    // The console's own record comes first: the agent calls every refusal that reaches it the user's.
    const denial = decision?.verdict === 'deny' ? decision : undefined
    if (decision?.verdict === 'expired') return { who: 'The request ended without an answer.', why: '' }
    const by = denial?.by ?? rejection?.rejection_source
    return {
      who: REFUSERS.get(by ?? '') ?? (by ? `Refused by: ${by}.` : 'This was refused.'),
      why: denial?.reason ?? told,
    }
  }
  return observation?.kind === 'AgentErrorObservation'
    ? { who: 'The agent could not make this call.', why: told }
    : undefined
}

/** Who or what kept a step from running, and why. */
export function NotRun({ step }: { step: StepItem }) {
  const account = accountOf(step)
  if (!account) return null
  return (
    <div className="callout bad not-run" role="note">
      <strong>{account.who}</strong>
      {account.why && <LongText label="Reason" text={account.why} />}
    </div>
  )
}
