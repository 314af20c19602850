import type { SessionSummary } from '#core/session/session.ts'
import { dayOf, type ModelUsage } from '#core/usage/usage.ts'
import { spenderOf } from '../store/spending-table.ts'
import type { Write } from '../store/writes.ts'

/** The write that counts what a session has used just now. */
export function spendingNow(session: SessionSummary, used: ModelUsage[], calls?: string[]): Write {
  const day = dayOf(Date.now())
  return { op: 'spending', spender: spenderOf(session), spends: used.map((usage) => ({ ...usage, day, calls })) }
}
