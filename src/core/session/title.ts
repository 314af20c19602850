import { head, oneLine } from '../text.ts'

/** The most that a title holds: more than the sidebar or the window's title bar shows. */
export const TITLE_CHARS = 100
/** A shorter first sentence, such as "Hello.", does not say what the task is. */
const MIN_SENTENCE_CHARS = 20
/** A title comes from the start of a prompt, however long the rest is. */
const READ_CHARS = 1000

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs))\.\s+(?=\p{Lu})|(?<=[?!])\s+(?=\p{Lu})|\s*\n/gu

/** A session's title: the heading or the first sentence of its first prompt. */
export function titleFrom(prompt: string): string {
  const start = head(prompt.trimStart(), READ_CHARS)
  const heading = /^#{1,6} +(\S.*)/.exec(start)?.[1]
  if (heading) return oneLine(heading, TITLE_CHARS)
  const end = [...start.matchAll(SENTENCE_END)].find(({ index }) => index >= MIN_SENTENCE_CHARS)
  return oneLine(end ? start.slice(0, end.index) : prompt, TITLE_CHARS)
}
