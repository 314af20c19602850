import './palette.css'
import { Dialog } from '@base-ui/react/dialog'
import type { ReactNode } from 'react'

/** A modal sheet near the top of the window. It is open for as long as it is rendered. */
export function Overlay({ label, onClose, children }: { label: string; onClose(): void; children: ReactNode }) {
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="overlay" aria-label={label}>
          {children}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
