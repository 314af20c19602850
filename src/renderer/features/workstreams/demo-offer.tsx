import '../start/start.css'
import { useAtomValue } from 'jotai'
import { Play } from 'lucide-react'
import { useState } from 'react'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { withTilde } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'
import type { Draft } from './draft.ts'

export function DemoOffer({ onChoose }: { onChoose(draft: Partial<Draft>): void }) {
  const { agents, home } = useAtomValue(appAtom)
  const [making, setMaking] = useState(false)
  const demo = agents.find((agent) => agent.demo)

  async function make(): Promise<void> {
    setMaking(true)
    const made = await attempt(bridge.makeDemoRepository({}))
    setMaking(false)
    if (made.ok) onChoose({ folder: withTilde(home, made.value), specs: '', agent: demo?.id })
  }

  return (
    <section className="demo row">
      <div className="grow">
        <h2>No specs yet?</h2>
        <p className="muted">A scripted agent builds a few in a throw-away repository. It needs no account.</p>
      </div>
      <Button disabled={making} onClick={make}>
        <Play /> Try the demo
      </Button>
    </section>
  )
}
