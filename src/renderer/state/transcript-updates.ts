import type { TranscriptUpdate } from '#core/contract/contract.ts'
import { createSignal } from '#core/signal.ts'
import { bridge } from './bridge.ts'

/** A key this recent means that the user is typing. */
const TYPING_MS = 500
/** Meanwhile text still flows, at some twelve frames a second, and most keys find the page free. */
const TYPING_PACE_MS = 60

const updated = createSignal<TranscriptUpdate>()

export function onTranscriptUpdate(
  session: string,
  listener: (patches: TranscriptUpdate['patches']) => void,
): () => void {
  return updated.subscribe((update) => {
    if (update.session === session) listener(update.patches)
  })
}

/** Takes one message a frame at most, fewer while the user types, and none while the window is hidden. */
export function followTranscripts(): void {
  let typedAt = Number.NEGATIVE_INFINITY
  function noteTyping(): void {
    typedAt = performance.now()
  }
  addEventListener('input', noteTyping, { capture: true })
  const askForMore = () => requestAnimationFrame(() => void bridge.nextUpdates({}))

  bridge.on('transcript', (update) => {
    if (performance.now() - typedAt < TYPING_MS) setTimeout(askForMore, TYPING_PACE_MS)
    else askForMore()
    updated.emit(update)
  })
}
