import { getDefaultStore } from 'jotai'
import type { Attached } from '#core/contract/composer.ts'
import { startupAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { attempt } from '../../ui/toast.tsx'
import { attachedOf, draftOf, NOTHING_ATTACHED, promptSent } from './draft.ts'
import { settleMode } from './mode-cycle.ts'

const store = getDefaultStore()

export const isBlank = (text: string, { images, pastes }: Attached) =>
  text.trim() === '' && images.length + pastes.length === 0

/** Whether the store opens at the first try. */
function opensNow(): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>()
  const unsubscribe = store.sub(startupAtom, () => resolve(store.get(startupAtom).state === 'ready'))
  return promise.finally(unsubscribe)
}

/** A message from the remembered view waits in the composer. It stays there if a draft that nobody has seen joins it. */
async function maySendLate(session: string): Promise<boolean> {
  const parts = [draftOf(session), attachedOf(session)]
  const typed = parts.map((part) => part.get())
  if (!(await opensNow())) return false
  await Promise.all(parts.map((part) => part.load()))
  return parts.every((part, at) => part.get() === typed[at])
}

export async function send(session: string): Promise<void> {
  if (store.get(startupAtom).state === 'remembered' && !(await maySendLate(session))) return
  const draft = draftOf(session)
  const text = draft.get()
  const attached = attachedOf(session).get()
  if (isBlank(text, attached)) return
  const whole = [text, ...attached.pastes].filter(Boolean).join('\n\n')
  const images = attached.images.length > 0 ? attached.images : undefined
  settleMode()
  // The prompt reaches main before the emptied draft does, so one of the two is always stored.
  const sending = attempt(bridge.sendPrompt({ session, text: whole, images }))
  draft.set('')
  attachedOf(session).set(NOTHING_ATTACHED)
  promptSent.emit()
  if ((await sending).ok) return
  draft.restore(text)
  attachedOf(session).restore(attached)
}
