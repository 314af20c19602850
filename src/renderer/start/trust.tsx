import { type ReactNode, useRef, useState } from 'react'
import { bridge } from '../bridge.ts'
import { Dialog } from '../ui/dialog.tsx'

export type CheckTrust = (folder: string, start: () => unknown) => Promise<void>

/** Holds back the start of an agent in a folder whose files could make it run programs, until the user agrees. */
export function useTrust(): { check: CheckTrust; dialog: ReactNode } {
  const [held, setHeld] = useState<{ files: string[]; start(): unknown }>()
  const looking = useRef(false)
  return {
    async check(folder, start) {
      // The button that asked is not yet disabled, and a second press would start a second agent.
      if (looking.current) return
      looking.current = true
      const config = await bridge.untrustedConfig({ folder })
      looking.current = false
      if (config.ok && config.value.length > 0) setHeld({ files: config.value, start })
      else await start()
    },
    dialog: held && (
      <Dialog
        title="Do you trust this folder?"
        action="Trust and start"
        onSubmit={() => held.start()}
        onClose={() => setHeld(undefined)}
      >
        <p className="muted">
          It has {held.files.join(', ')}. An agent starts the hooks and MCP servers that are named there at once, in
          every mode, without asking.
        </p>
      </Dialog>
    ),
  }
}
