import { useAtomValue } from 'jotai'
import { useEffect, useState } from 'react'
import type { Places } from '#core/project.ts'
import type { Result } from '#core/result.ts'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { batchesAtom } from '../../state/workstreams.ts'

/** Where a new session can work in a folder. It is missing until the host has answered for this very folder. */
export function usePlaces(folder: string): Result<Places> | undefined {
  const [answer, setAnswer] = useState<{ folder: string; places: Result<Places> }>()
  const { projects } = useAtomValue(appAtom)
  const worktrees = useAtomValue(batchesAtom).length
  useEffect(() => {
    if (folder === '') return
    const unmounted = new AbortController()
    async function ask(): Promise<void> {
      const places = await bridge.findPlaces({ folder })
      if (!unmounted.signal.aborted) setAnswer({ folder, places })
    }
    void ask()
    // Branches are also made in other programs.
    addEventListener('focus', ask, { signal: unmounted.signal })
    return () => unmounted.abort()
  }, [folder, projects, worktrees])
  const isForFolder = answer?.folder === folder || (answer?.places.ok && answer.places.value.folder === folder)
  return isForFolder ? answer?.places : undefined
}
