import { useEffect, useState } from 'react'
import type { Result } from '#core/result.ts'
import type { PlanView } from '#core/workstreams/plan.ts'
import type { Inspection } from '#core/workstreams/view.ts'
import { bridge } from './bridge.ts'

/** Long enough that a path is not looked up at every letter. */
const TYPING_MS = 250

/** Reads the specs again when the choice changes, when the user comes back from an editor, and on `reread`. */
export function useInspection(folder: string, specs: string, agent: string | undefined) {
  const choice = JSON.stringify([folder, specs, agent])
  const [read, setRead] = useState<{ choice: string; found: Result<Inspection> }>()
  const [round, setRound] = useState(0)
  const reread = () => setRound((last) => last + 1)

  useEffect(() => {
    if (folder === '') return
    let wanted = true
    async function look(): Promise<void> {
      const found = await bridge.inspectSpecs({ folder, specs: specs || undefined, agent })
      if (wanted) setRead({ choice, found })
    }
    const timer = setTimeout(look, TYPING_MS)
    window.addEventListener('focus', look)
    return () => {
      wanted = false
      clearTimeout(timer)
      window.removeEventListener('focus', look)
    }
  }, [folder, specs, agent, choice, round])

  return { found: folder === '' ? undefined : read?.found, current: read?.choice === choice, reread }
}

/** What agents have said about these specs, as it comes. */
export function usePlan(inspection: Inspection): PlanView | undefined {
  const [plan, setPlan] = useState<PlanView>()
  useEffect(() => {
    const { repository: folder, specsFolder: specs } = inspection
    let wanted = true
    void bridge.latestPlan({ folder, specs }).then((latest) => {
      // Failures are not stored, and stay on screen until the next call.
      if (wanted && latest.ok) setPlan((shown) => (shown && hasFailure(shown) ? shown : latest.value))
    })
    const unsubscribe = bridge.on('planned', (view) => {
      if (view.specsFolder !== specs) return
      wanted = false
      setPlan(view)
    })
    return () => {
      wanted = false
      unsubscribe()
    }
  }, [inspection])
  return plan
}

const hasFailure = ({ proposal, reviews }: PlanView) => [proposal, ...reviews].some((call) => call?.state === 'failed')
