import { useState } from 'react'
import { bridge } from '../bridge.ts'
import { Dialog } from '../ui/dialog.tsx'

/** Holds back the start of an agent in a folder whose files could make it run programs, until the user agrees. */
export function useTrust() {
  const [held, setHeld] = useState<{ files: string[]; start(): unknown }>()
  return {
    async check(folder: string, start: () => unknown): Promise<void> {
      const config = await bridge.untrustedConfig({ folder })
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
