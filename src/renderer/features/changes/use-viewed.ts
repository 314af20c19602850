import { useCallback, useEffect, useMemo, useRef, useState } from 'react'
import { type ChangedFile, type Changes, markOf } from '#core/changes/changes.ts'
import { bridge } from '../../state/bridge.ts'
import { attempt } from '../../ui/toast.tsx'
import { reportReviewed } from './reviewed.ts'

export interface Viewed {
  /** The `markOf` each file that is marked. */
  marks: ReadonlySet<string>
  /** Keeps its identity. */
  set(file: ChangedFile, viewed: boolean): void
}

/** The host's viewed marks, with the user's newest choices, which no listing has yet. */
export function useViewed(session: string, changes: Changes): Viewed {
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map())
  const marks = useMemo(() => {
    const stored = new Set(changes.viewed)
    return new Set(changes.files.map(markOf).filter((mark) => choices.get(mark) ?? stored.has(mark)))
  }, [changes, choices])

  // From when the host agrees with a choice, it has the say: another window may change the mark.
  useEffect(() => {
    const stored = new Set(changes.viewed)
    setChoices((all) => new Map([...all].filter(([mark, viewed]) => stored.has(mark) !== viewed)))
  }, [changes.viewed])

  const latest = useRef({ marks, total: changes.total })
  latest.current = { marks, total: changes.total }

  const set = useCallback(
    async ({ path, before, after }: ChangedFile, viewed: boolean) => {
      const file = { path, before, after }
      const isLastOne = viewed && new Set(latest.current.marks).add(markOf(file)).size === latest.current.total
      setChoices((all) => new Map(all).set(markOf(file), viewed))
      const stored = await attempt(bridge.markViewed({ session, file, viewed }))
      if (!stored.ok) setChoices((all) => new Map(all).set(markOf(file), !viewed))
      else if (isLastOne) reportReviewed(session)
    },
    [session],
  )
  return { marks, set }
}
