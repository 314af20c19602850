import type { MessageItem } from '../transcript/item.ts'
import { IMAGE_TYPES, MAX_IMAGE_BYTES } from './images.ts'

/** Room for what a `data:` URL has before its data. */
const PREFIX_CHARS = 32
const MAX_URL_CHARS = Math.ceil(MAX_IMAGE_BYTES / 3) * 4 + PREFIX_CHARS

export const isSendableImage = (url: string): boolean =>
  url.length <= MAX_URL_CHARS && IMAGE_TYPES.some((type) => url.startsWith(`data:${type};base64,`))

/** A message of the transcript as it goes back into the composer. */
export interface EarlierPrompt {
  id: string
  text: string
  images: string[]
}

/** An imported message can hold images that could not be sent again. */
export const asEarlierPrompt = ({ id, text, attachments = [] }: MessageItem): EarlierPrompt => ({
  id,
  text,
  images: attachments.map(({ url }) => url).filter(isSendableImage),
})
