import { useAtomValue } from 'jotai'
import { useEffect, useState } from 'react'
import { withoutHost } from '#core/hosts.ts'
import type { Places } from '#core/project.ts'
import type { Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { stateOfHostAtom, useHostOf } from '../../state/hosts.ts'
import { batchesAtom } from '../../state/workstreams.ts'

/** Where a new session can work in a folder. It is missing until the host has answered for this very folder. */
export function usePlaces(folder: string): Result<Places> | undefined {
  const [answer, setAnswer] = useState<{ folder: string; places: Result<Places> }>()
  const host = useHostOf(folder)
  const { projects } = useAtomValue(stateOfHostAtom)(host?.name)
  const reach = host?.status.state
  const worktrees = useAtomValue(batchesAtom).length
  useEffect(() => {
    if (withoutHost(folder) === '') return
    const unmounted = new AbortController()
    async function ask(): Promise<void> {
      const places = await bridge.findPlaces({ folder })
      if (!unmounted.signal.aborted) setAnswer({ folder, places })
    }
    void ask()
    // Branches are also made in other programs.
    addEventListener('focus', ask, { signal: unmounted.signal })
    return () => unmounted.abort()
  }, [folder, projects, worktrees, reach])
  const isForFolder = answer?.folder === folder || (answer?.places.ok && answer.places.value.folder === folder)
  return isForFolder ? answer?.places : undefined
}
