import { lazy, Suspense } from 'react'

const TerminalView = lazy(async () => {
  const loaded = await import('./terminal-view.tsx')
  await loaded.loadFont()
  return { default: loaded.TerminalView }
})

/** A session's terminal. xterm is loaded when the first one is shown. */
export function TerminalPane({ session }: { session: string }) {
  return (
    <Suspense>
      <TerminalView session={session} />
    </Suspense>
  )
}
