import type { ItemNews } from '#core/ipc/contract.ts'
import { createSignal } from '#core/signal.ts'
import { bridge } from '../bridge.ts'

const news = createSignal<ItemNews>()

export function onNews(session: string, listener: (patches: ItemNews['patches']) => void): () => void {
  return news.subscribe((item) => item.session === session && listener(item.patches))
}

/** Takes one message a frame at most, and none while the window is hidden. */
export function relayNews(): void {
  bridge.on('news', (item) => {
    requestAnimationFrame(() => void bridge.nextNews({}))
    news.emit(item)
  })
}
