import type { EarlierPrompt } from '#core/session/earlier-prompt.ts'
import { bridge } from '../../state/bridge.ts'
import { attempt } from '../../ui/toast.tsx'
import { attachedOf, draftOf } from './draft.ts'

/** Walks a session's earlier prompts through its draft. It only ever replaces an empty draft, or one that it put there. */
export function createRecall(session: string) {
  const draft = draftOf(session)
  /** From the newest prompt to the one that is shown. */
  let trail: EarlierPrompt[] = []
  /** Keys come faster than main answers, so each step waits for the one before. */
  let steps = Promise.resolve()

  const isShowing = () => trail.at(-1)?.text === draft.get()

  /** Images that the user has attached or changed are theirs, and stay. */
  function show(next: EarlierPrompt[]): void {
    const attached = attachedOf(session)
    const { images, pastes } = attached.get()
    const prompt = next.at(-1)
    if (images.length === 0 || images === trail.at(-1)?.images) attached.set({ images: prompt?.images ?? [], pastes })
    trail = next
    draft.set(prompt?.text ?? '')
  }

  async function older(): Promise<void> {
    const text = draft.get()
    if (text === '') trail = []
    else if (!isShowing()) return
    const found = await attempt(bridge.earlierPrompt({ session, before: trail.at(-1)?.id ?? null }))
    if (!found.ok || !found.value || draft.get() !== text) return
    show([...trail, found.value])
  }

  function newer(): void {
    if (isShowing()) show(trail.slice(0, -1))
  }

  /**
   * Returns whether it handled the key. Once the caret has moved into a recalled prompt, the arrows are for editing it.
   */
  return (key: string, { value, selectionStart }: HTMLTextAreaElement): boolean => {
    if (key !== 'ArrowUp' && key !== 'ArrowDown') return false
    if (value !== '' && !(isShowing() && selectionStart === value.length)) return false
    steps = steps.then(key === 'ArrowUp' ? older : newer)
    return true
  }
}
