import { useEffect, useEffectEvent } from 'react'

/** Takes the files that are dropped anywhere in the window: nobody aims a drag at a field of two lines. */
export function useFileDrop(onFiles?: (files: FileList) => void): void {
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!onFiles || event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    if (event.type === 'drop') onFiles(event.dataTransfer.files)
  })
  useEffect(() => {
    const unmounted = new AbortController()
    for (const type of ['dragover', 'drop'] as const)
      document.addEventListener(type, (event) => onDrag(event), { signal: unmounted.signal })
    return () => unmounted.abort()
  }, [])
}
