import { colour } from './colour.ts'
import type { HighlightRequest } from './highlight.ts'

self.onmessage = async ({ data }: MessageEvent<HighlightRequest>) => {
  self.postMessage(await colour(data).catch(() => []))
}
