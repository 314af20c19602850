import { useAtomValue } from 'jotai'
import { withAccount } from '#core/accounts/account.ts'
import { isUsedUp, tightestOf } from '#core/accounts/limits.ts'
import { hostOf } from '#core/hosts.ts'
import type { SessionView } from '#core/session/session.ts'
import { useHostStateOf } from '../../state/hosts.ts'
import { meteredAccountsAtom } from '../../state/meters.ts'
import { percentOf } from './meters.tsx'

/** An agent under one of its accounts. */
export interface Worker {
  id: string
  agent: string
  account?: string
  name: string
  /** How much of its plan it has used, if that is known. */
  description?: string
  isAtLimit: boolean
}

export const workerId = ({ agent, account = '' }: Pick<Worker, 'agent' | 'account'>): string => `${agent} ${account}`

/** Those of a session's host that can hold a conversation. */
export function useWorkers(session: SessionView): Worker[] {
  const { agents, accounts } = useHostStateOf(session.id)
  const metered = useAtomValue(meteredAccountsAtom).filter(({ host }) => host === hostOf(session.id))
  const able = agents.filter(
    ({ id, conversational, demo, availability }) =>
      conversational && !demo && (availability.state !== 'missing' || id === session.agent),
  )
  return able.flatMap(({ id: agent, name }) => {
    const named = accounts.filter((each) => each.agent === agent).map((each) => each.name)
    return [undefined, ...named].map((account) => {
      const id = workerId({ agent, account })
      const tightest = tightestOf(metered.find((each) => workerId(each) === id)?.windows ?? [])
      const description = tightest && `${percentOf(tightest)} used`
      const isAtLimit = tightest !== undefined && isUsedUp(tightest)
      return { id, agent, account, name: withAccount(name, account), description, isAtLimit }
    })
  })
}
