import { useAtomValue } from 'jotai'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { inboxAtom } from './atoms.ts'

/** Takes up every session in the inbox that a quit or a crash interrupted. */
export function ContinueAll() {
  const items = useAtomValue(inboxAtom)
  const interrupted = items.filter((item) => item.kind === 'failure' && item.failure.kind === 'interrupted')
  if (interrupted.length < 2) return null

  function continueAll(): void {
    for (const { session } of interrupted) void attempt(bridge.retry({ session: session.id }))
  }

  return <Button onClick={continueAll}>Continue all {interrupted.length}</Button>
}
