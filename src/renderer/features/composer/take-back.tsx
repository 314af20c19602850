import { Pencil, X } from 'lucide-react'
import type { Result } from '#core/result.ts'
import type { Prompt } from '#core/session/session.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { restoreMessage } from './draft.ts'

/** Edit and Remove, for a message that waits. */
export function TakeBack({ session, withdraw }: { session: string; withdraw(): Promise<Result<Prompt>> }) {
  async function edit(): Promise<void> {
    const taken = await attempt(withdraw())
    if (taken.ok) restoreMessage(session, taken.value)
  }

  return (
    <>
      <Button look="icon" aria-label="Edit message" title="Edit" onClick={edit}>
        <Pencil />
      </Button>
      <Button look="icon" aria-label="Remove message" title="Remove" onClick={() => attempt(withdraw())}>
        <X />
      </Button>
    </>
  )
}
