import type { Token, Tokens } from 'marked'

/** The page has the first level. */
const TOP_LEVEL = 2
const LOWEST_LEVEL = 6

/** `depth` is how many `#` it has, and `level` its place in the page's outline, where no level may be skipped. */
export type RankedHeading = Tokens.Heading & { level?: number }

/** The depths of the headings that the next text stands under, the outermost first. */
export type Outline = readonly number[]

/** Gives each heading among the tokens its level. Returns the outline after them. */
export function rankHeadings(tokens: readonly Token[], before: Outline): Outline {
  let outline = before
  for (const token of tokens) {
    if (token.type === 'heading') {
      outline = [...outline.filter((depth) => depth < token.depth), token.depth]
      Object.assign(token, { level: Math.min(LOWEST_LEVEL, TOP_LEVEL + outline.length - 1) })
    } else if (token.type === 'list') outline = rankHeadings(token.items, outline)
    else if (token.type === 'blockquote' || token.type === 'list_item')
      outline = rankHeadings(token.tokens ?? [], outline)
  }
  return outline
}
