import { atom, useAtomValue } from 'jotai'
import { use } from 'react'
import type { Changes } from '#core/changes/changes.ts'
import type { Jump } from '#core/changes/forgotten.ts'
import { visibleSessionsAtom } from '../../state/app.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'

interface Rewinds {
  /** The prompts that can be rewound to. */
  checkpoints: ReadonlySet<string>
  /** The rewinds of the conversation so far. */
  jumps: readonly Jump[]
}

const NONE: Rewinds = { checkpoints: new Set(), jumps: [] }

/** For the sessions on the screen. */
const rewindsAtom = atom<ReadonlyMap<string, Rewinds>>(new Map())

export const noteRewindsAtom = atom(null, (get, set, session: string, changes: Changes) => {
  const known = get(rewindsAtom).get(session) ?? NONE
  const { checkpoints, jumps = known.jumps } = changes
  const hasSamePrompts =
    known.checkpoints.size === checkpoints.length && checkpoints.every((id) => known.checkpoints.has(id))
  // Every row of the transcript follows this, and is not drawn again for an answer that says the same.
  if (hasSamePrompts && known.jumps.length === jumps.length) return
  const kept = [...get(rewindsAtom)].filter(([id]) => get(visibleSessionsAtom).includes(id))
  set(rewindsAtom, new Map(kept).set(session, { checkpoints: new Set(checkpoints), jumps }))
})

/** Of the session whose transcript the caller is in. */
export function useRewinds(): Rewinds {
  return useAtomValue(rewindsAtom).get(use(ScopeContext).session) ?? NONE
}
