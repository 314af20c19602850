import { stripVTControlCharacters } from 'node:util'
import { marked, type Token } from 'marked'
import { isWebLink } from '#core/links.ts'

// Puts text into a Markdown document so that it stays text: it can end no block that it stands in, and no viewer
// finds HTML in it, an image to fetch, or a link that is not to the web.

/** Reading odd Markdown takes time out of proportion to its length. A longer text that may hold markup is fenced. */
const READ_CHARS = 50_000
const EMBEDDED_IMAGE = /^data:image\/(?:png|jpeg|gif|webp);base64,[\w+/=]*$/

/** Nothing in it drives a terminal, and only a line feed ends a line. */
function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '\ufffd')
}

/** More backticks than the text has in a row. */
function backticks(text: string, fewest: number): string {
  let length = fewest
  for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1)
  return '`'.repeat(length)
}

export function fenced(text: string, language = 'text'): string {
  const shown = printable(text)
  const fence = backticks(shown, 3)
  return `${fence}${language}\n${shown}${shown.endsWith('\n') ? '' : '\n'}${fence}`
}

export function codeSpan(text: string): string {
  const shown = printable(text).replaceAll('\n', ' ')
  const mark = backticks(shown, 1)
  const pad = shown.includes('`') ? ' ' : ''
  return `${mark}${pad}${shown}${pad}${mark}`
}

/** Words on one line, which must not be the line's first. A bare address would swallow a backslash before `<`. */
export function words(text: string): string {
  return printable(text)
    .replaceAll('\n', ' ')
    .replace(/[\\`*_[\]&#~|$]/g, '\\$&')
    .replaceAll('<', '&lt;')
}

export function quoted(block: string, depth = 1): string {
  if (depth === 0) return block
  // Tab stops are four columns apart. After a narrower mark, code that is indented by a tab would no longer be code.
  const marks = (block.includes('\t') ? '  > ' : '> ').repeat(depth)
  return block
    .split('\n')
    .map((line) => (line ? marks + line : marks.trimEnd()))
    .join('\n')
}

export const image = (url: string): string =>
  EMBEDDED_IMAGE.test(url) ? `![Image](${url})` : `Image: ${codeSpan(url)}`

/** A link's definition counts too: it would hold for the whole document. */
function isInert(tokens: Token[]): boolean {
  let inert = true
  void marked.walkTokens(tokens, (token) => {
    const isActive = token.type === 'html' || token.type === 'image' || token.type === 'def'
    if (isActive || (token.type === 'link' && !isWebLink(token.href))) inert = false
  })
  return inert
}

/** Outside code, and where they are not escaped already. */
const escapeOpeners = (block: string) =>
  block.replace(/(`+)[^`]*\1|\\.|([<[])/g, (match, _, opener) => (opener ? `\\${match}` : match))

function disarmed(text: string): string | undefined {
  const blocks = marked.lexer(text)
  if (isInert(blocks)) return text
  if (blocks.map(({ raw }) => raw).join('') !== text) return undefined
  const escaped = blocks.map((block) => (isInert([block]) ? block.raw : escapeOpeners(block.raw))).join('')
  return isInert(marked.lexer(escaped)) ? escaped : undefined
}

/** A message with its own formatting, in a quotation, where its headings and open fences end with it. */
export function message(text: string): string {
  const shown = printable(text).trimEnd()
  if (!/[<\]]/.test(shown)) return quoted(shown)
  try {
    return quoted((shown.length <= READ_CHARS && disarmed(shown)) || fenced(shown))
  } catch {
    // It is nested too deeply to read.
    return quoted(fenced(shown))
  }
}
