import { atom } from 'jotai'
import { withAccount } from '#core/accounts/account.ts'
import { isCurrent, type Meter } from '#core/accounts/limits.ts'
import type { HostState } from '#core/contract/hosts.ts'
import { appAtom } from './app.ts'
import { minuteAtom } from './clock.ts'
import { hostsAtom } from './hosts.ts'

/** An account of which some window is known. */
export interface MeteredAccount {
  /** Missing for this machine. */
  host?: string
  agent: string
  account?: string
  /** As in "Claude Code · work". */
  name: string
  windows: Meter[]
}

function meteredIn({ agents, accounts, meters }: HostState, now: number, host?: string): MeteredAccount[] {
  return agents.flatMap(({ id: agent, name }) => {
    const named = accounts.filter((each) => each.agent === agent).map((each) => each.name)
    return [undefined, ...named].flatMap((account) => {
      const windows = meters.filter((each) => each.agent === agent && each.account === account && isCurrent(each, now))
      const place = host === undefined ? '' : ` · ${host}`
      return windows.length > 0 ? { host, agent, account, name: withAccount(name, account) + place, windows } : []
    })
  })
}

/** Of every host, this machine's first. */
export const meteredAccountsAtom = atom((get) => {
  const now = get(minuteAtom)
  const elsewhere = get(hostsAtom).flatMap(({ name, own }) => (own ? meteredIn(own, now, name) : []))
  return [...meteredIn(get(appAtom), now), ...elsewhere]
})
