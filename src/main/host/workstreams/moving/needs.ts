import type { Result } from '#core/result.ts'
import type { Accounts } from '../../agents/accounts/accounts.ts'
import type { Forks } from '../../sessions/forks.ts'
import type { Docks } from '../../sessions/terminals/docks.ts'
import type { Batches } from '../batches.ts'
import type { Finishing } from '../service.ts'
import type { SingleSessionNeeds } from '../single.ts'

export interface MoveNeeds extends SingleSessionNeeds {
  accounts: Accounts
  forks: Forks
  docks: Docks
  batches: Batches
  finishing: Pick<Finishing, 'previewDiscard' | 'discard'>
}

/** A move throws its failures, as git does. They become values at its border. */
export function must<Value>(result: Result<Value>): Value {
  if (!result.ok) throw new Error(result.error)
  return result.value
}
