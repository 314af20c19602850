import type { PickedElement } from '../contract/preview.ts'
import { count, fenced, head } from '../text.ts'

const ADDRESS_CHARS = 200

/** Control characters, and those that hide or reorder text: the user must see all that the model will read. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}]/gu

/** What a page wrote stays text. An agent would take `@path` for a file to attach, even inside a fence. */
function quoted(text: string): string {
  return fenced(text.replace(UNSEEN, '').replace(/(?<=^|[\s\p{P}])@(?=\S)/gu, '\\@'))
}

/** A page chooses its own address, and a query can hold a token. */
function pageAt(url: string): string {
  return head(url.replace(/[?#].*/s, ''), ADDRESS_CHARS).replaceAll('@', '%40')
}

export function errorsReport(url: string, errors: string[]): string {
  return `The page at ${pageAt(url)} logged ${count(errors.length, 'error')}:\n${quoted(errors.join('\n\n'))}`
}

export function elementReport(url: string, { path, html }: PickedElement): string {
  return `This element of the page at ${pageAt(url)}:\n${quoted(`${path}\n${html}`)}`
}
