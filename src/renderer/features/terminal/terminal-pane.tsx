import { lazy, Suspense } from 'react'
import type { TerminalProps } from './terminal-view.tsx'

const TerminalView = lazy(async () => {
  const loaded = await import('./terminal-view.tsx')
  await loaded.loadFont()
  return { default: loaded.TerminalView }
})

/** One of the host's terminals. xterm is loaded when the first one is shown. */
export function TerminalPane(props: TerminalProps) {
  return (
    <Suspense>
      <TerminalView {...props} />
    </Suspense>
  )
}
