import { atom, useAtomValue, useSetAtom } from 'jotai'
import { createContext, use, useMemo } from 'react'

/** What rows need to know about their session. */
export interface TranscriptScope {
  session: string
  folder: string
  /** The agent's artifacts are carried out. */
  hasArtifacts?: boolean
  canFork?: boolean
  /** The tool calls that wait for the user, which only a live process can say. */
  waiting: ReadonlySet<string | undefined>
}

export const ScopeContext = createContext<TranscriptScope>({ session: '', folder: '', waiting: new Set() })

/** What the user has opened or closed. It is kept here because a row that scrolls away is unmounted. */
export const disclosedAtom = atom<ReadonlyMap<string, boolean>>(new Map())

export const disclosureKey = (session: string, row: string): string => `${session}/${row}`

/** The user's choice for a row, `undefined` until they make one. */
export function useDisclosure(row: string) {
  const key = disclosureKey(use(ScopeContext).session, row)
  const choice = useAtomValue(useMemo(() => atom((get) => get(disclosedAtom).get(key)), [key]))
  const setDisclosed = useSetAtom(disclosedAtom)
  return [choice, (open: boolean) => setDisclosed((all) => new Map(all).set(key, open))] as const
}
