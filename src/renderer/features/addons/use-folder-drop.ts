import { type DragEvent, useState } from 'react'
import { fail, type Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'

// Declared here because the contract, like all of core, knows no `File`.
declare module '#core/contract/contract.ts' {
  interface Bridge {
    pathOfDropped(file: File): Result<string>
  }
}

/** The properties of an element that takes a folder from a file manager. */
export function useFolderDrop(onDrop: (folder: Result<string>) => void) {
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
      const [file, ...others] = event.dataTransfer.files
      if (!file) return
      event.preventDefault()
      setOver(false)
      onDrop(others.length === 0 ? bridge.pathOfDropped(file) : fail('Drop one folder at a time.'))
    },
  }
}
