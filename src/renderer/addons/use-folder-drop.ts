import { type DragEvent, useState } from 'react'
import { bridge } from '../bridge.ts'

// Declared here because the contract, like all of core, knows no `File`.
declare module '#core/ipc/contract.ts' {
  interface Bridge {
    /** Empty for a file that is not on disk. */
    pathOfDropped(file: File): string
  }
}

/** The properties of an element that takes folders from a file manager. */
export function useFolderDrop(onDrop: (paths: string[]) => void) {
  const [over, setOver] = useState(false)
  return {
    'data-dropping': over,
    onDragOver(event: DragEvent): void {
      if (!event.dataTransfer.types.includes('Files')) return
      event.preventDefault()
      setOver(true)
    },
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent): void {
      if (event.dataTransfer.files.length === 0) return
      event.preventDefault()
      setOver(false)
      onDrop([...event.dataTransfer.files].map((file) => bridge.pathOfDropped(file)))
    },
  }
}
