import type { Attached } from '#core/contract/composer.ts'
import { bridge } from '../../state/bridge.ts'
import { attempt } from '../../ui/toast.tsx'
import { attachedOf, draftOf, NOTHING_ATTACHED, promptSent } from './draft.ts'
import { settleMode } from './mode-cycle.ts'

export const isBlank = (text: string, { images, pastes }: Attached) =>
  text.trim() === '' && images.length + pastes.length === 0

export async function send(session: string): Promise<void> {
  const draft = draftOf(session)
  const text = draft.get()
  const attached = attachedOf(session).get()
  if (isBlank(text, attached)) return
  const whole = [text, ...attached.pastes].filter(Boolean).join('\n\n')
  const images = attached.images.length > 0 ? attached.images : undefined
  settleMode()
  // The prompt reaches main before the emptied draft does, so one of the two is always stored.
  const sending = attempt(bridge.sendPrompt({ id: crypto.randomUUID(), session, text: whole, images }))
  draft.set('')
  attachedOf(session).set(NOTHING_ATTACHED)
  promptSent.emit()
  if ((await sending).ok) return
  draft.restore(text)
  attachedOf(session).restore(attached)
}
