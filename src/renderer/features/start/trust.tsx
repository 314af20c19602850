import { type ReactNode, useRef, useState } from 'react'
import { describeUntrusted } from '#core/trust.ts'
import { bridge } from '../../state/bridge.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { attempt } from '../../ui/toast.tsx'

export type CheckTrust = (folder: string, agents: string[], start: () => unknown) => Promise<void>

/** Holds back the start of an agent in a folder whose files could make it run programs, until the user agrees. */
export function useTrust(): { check: CheckTrust; dialog: ReactNode } {
  const [held, setHeld] = useState<{ folder: string; agents: string[]; files: string[]; start(): unknown }>()
  const looking = useRef(false)
  return {
    async check(folder, agents, start) {
      // The button that asked is not yet disabled, and a second press would start a second agent.
      if (looking.current) return
      looking.current = true
      const config = await bridge.untrustedFiles({ folder, agents })
      looking.current = false
      if (config.ok && config.value.length > 0) setHeld({ folder, agents, files: config.value, start })
      else await start()
    },
    dialog: held && (
      <Dialog
        title="Do you trust this folder?"
        action="Trust and start"
        onSubmit={async () => {
          const trusted = await attempt(bridge.trustFolder({ folder: held.folder, agents: held.agents }))
          if (trusted.ok) await held.start()
        }}
        onClose={() => setHeld(undefined)}
      >
        <p className="muted">{describeUntrusted(held.files)}</p>
      </Dialog>
    ),
  }
}
