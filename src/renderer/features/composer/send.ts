import type { Attached } from '#core/contract/composer.ts'
import { bridge } from '../../state/bridge.ts'
import { attempt } from '../../ui/toast.tsx'
import { attachedOf, draftOf, NOTHING_ATTACHED, promptSent } from './draft.ts'
import { settleMode } from './mode-cycle.ts'

export const isBlank = (text: string, { images, pastes }: Attached) =>
  text.trim() === '' && images.length + pastes.length === 0

/** The long pastes follow the text. */
export function messageFrom(typed: string, { images, pastes }: Attached): { text: string; images?: string[] } {
  return { text: [typed, ...pastes].filter(Boolean).join('\n\n'), images: images.length > 0 ? images : undefined }
}

export async function send(session: string): Promise<void> {
  const draft = draftOf(session)
  const text = draft.get()
  const attached = attachedOf(session).get()
  if (isBlank(text, attached)) return
  settleMode()
  // The prompt reaches main before the emptied draft does, so one of the two is always stored.
  const sending = attempt(bridge.sendPrompt({ id: crypto.randomUUID(), session, ...messageFrom(text, attached) }))
  draft.set('')
  attachedOf(session).set(NOTHING_ATTACHED)
  promptSent.emit(session)
  if ((await sending).ok) return
  draft.restore(text)
  attachedOf(session).restore(attached)
}
