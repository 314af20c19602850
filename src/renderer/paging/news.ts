import type { ItemNews } from '#core/ipc/contract.ts'
import { createSignal } from '#core/signal.ts'
import { bridge } from '../bridge.ts'

/** A key this recent means that the user is typing. */
const TYPING_MS = 500
/** Meanwhile text still flows, at some twelve frames a second, and most keys find the page free. */
const TYPING_PACE_MS = 60

const news = createSignal<ItemNews>()

export function onNews(session: string, listener: (patches: ItemNews['patches']) => void): () => void {
  return news.subscribe((item) => item.session === session && listener(item.patches))
}

/** Takes one message a frame at most, fewer while the user types, and none while the window is hidden. */
export function relayNews(): void {
  let typedAt = Number.NEGATIVE_INFINITY
  addEventListener('input', () => (typedAt = performance.now()), { capture: true })
  const askForMore = () => requestAnimationFrame(() => void bridge.nextNews({}))

  bridge.on('news', (item) => {
    if (performance.now() - typedAt < TYPING_MS) setTimeout(askForMore, TYPING_PACE_MS)
    else askForMore()
    news.emit(item)
  })
}
