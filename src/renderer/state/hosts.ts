import { atom, useAtomValue } from 'jotai'
import { createContext, use } from 'react'
import type { HostState, HostView } from '#core/contract/hosts.ts'
import { hostOf } from '#core/hosts.ts'
import { appAtom } from './app.ts'

/** The hosts on other machines. */
export const hostsAtom = atom<HostView[]>([])

/** The host that a part of the screen is about, such as a page of Settings. Without one, it is this machine. */
export const HostContext = createContext<string | undefined>(undefined)

export const useHostName = (): string | undefined => use(HostContext)

const NEVER_REACHED: HostState = {
  agents: [],
  accounts: [],
  meters: [],
  settings: { sandbox: 'in-auto', agents: {} },
  projects: [],
  rules: [],
  home: '~',
  problems: [],
}

/** Gives the agents, projects and rules of a host, or of this machine. */
export const stateOfHostAtom = atom((get) => {
  const [app, hosts] = [get(appAtom), get(hostsAtom)]
  return (host: string | undefined): HostState =>
    host === undefined ? app : (hosts.find(({ name }) => name === host)?.own ?? NEVER_REACHED)
})

/** That of the host which this part of the screen is about. */
export const useHostState = (): HostState => useAtomValue(stateOfHostAtom)(useHostName())

/** That of the host of an id or a folder. */
export const useHostStateOf = (reference: string): HostState => useAtomValue(stateOfHostAtom)(hostOf(reference))

const everyStateAtom = atom((get): HostState[] => [get(appAtom), ...get(hostsAtom).flatMap(({ own }) => own ?? [])])

export const allProjectsAtom = atom((get) => get(everyStateAtom).flatMap(({ projects }) => projects))
/** This machine's come first. */
export const allAgentsAtom = atom((get) => get(everyStateAtom).flatMap(({ agents }) => agents))

export function useHost(name: string | undefined): HostView | undefined {
  return useAtomValue(hostsAtom).find((host) => host.name === name)
}

/** The host of an id or a folder, unless that is this machine. */
export const useHostOf = (reference: string | undefined): HostView | undefined => useHost(hostOf(reference))

export const isUnreachable = (host: HostView | undefined): boolean =>
  host !== undefined && host.status.state !== 'connected'

export const unreachableNamesAtom = atom((get) =>
  get(hostsAtom).flatMap((host) => (isUnreachable(host) ? host.name : [])),
)
