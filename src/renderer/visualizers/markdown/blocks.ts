import { Lexer, type Token } from 'marked'
import { type Outline, rankHeadings } from './headings.ts'
import { mayBeInFormula } from './math-blocks.ts'
import { MARKDOWN_OPTIONS } from './options.ts'

/** Emphasis and link matching are quadratic in the worst case, so a paragraph longer than any prose stays plain. */
const MAX_INLINE_CHARS = 20_000
/** Each level of quotes or lists reads all that is inside it again, so what lies deeper than any prose stays as it is. */
const MAX_DEPTH = 12
/** New text can still change the last block, and join it to the one before, as with a list's next item. */
const OPEN_BLOCKS = 2

/** A Markdown text as blocks, of which only the open ones are read again as it grows. */
export interface Blocks {
  text: string
  settled: Token[]
  /** After the settled blocks. */
  outline: Outline
  /** Where the open blocks start in `text`. */
  openFrom: number
  open: Token[]
}

export const NO_BLOCKS: Blocks = { text: '', settled: [], outline: [], openFrom: 0, open: [] }

const plain = (text: string): Token => ({ type: 'text', raw: text, text })

class BoundedLexer extends Lexer {
  private depth = 0

  override blockTokens<Tokens extends Token[]>(source: string, tokens?: Tokens, isClipped?: boolean): Tokens
  override blockTokens(source: string, tokens: Token[] = [], isClipped?: boolean): Token[] {
    if (this.depth >= MAX_DEPTH) {
      tokens.push({ type: 'html', block: true, pre: false, raw: source, text: source })
      return tokens
    }
    this.depth++
    super.blockTokens(source, tokens, isClipped)
    this.depth--
    return tokens
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (source.length <= MAX_INLINE_CHARS) return super.inlineTokens(source, tokens)
    tokens.push(plain(source))
    return tokens
  }
}

function lex(source: string, outline: Outline): Token[] {
  try {
    const tokens = new BoundedLexer(MARKDOWN_OPTIONS).lex(source)
    rankHeadings(tokens, outline)
    return tokens
  } catch {
    // Emphasis or links are nested deeper than the stack allows.
    return [plain(source)]
  }
}

export function readBlocks(source: string, before: Blocks): Blocks {
  const text = source.includes('\r') ? source.replace(/\r\n?/g, '\n') : source
  if (text === before.text) return before
  // `startsWith` goes a character at a time, and takes 2 ms for 200 kB.
  const base = text.slice(0, before.text.length) === before.text ? before : NO_BLOCKS
  const tokens = lex(text.slice(base.openFrom), base.outline)
  // A link definition reaches forwards and backwards, so a text that has one is always read whole.
  if (tokens.some(({ type }) => type === 'def'))
    return { ...NO_BLOCKS, text, open: base.openFrom === 0 ? tokens : lex(text, []) }

  const starts = tokens.flatMap(({ type }, index) => (type === 'space' ? [] : [index]))
  const cut = starts.at(-OPEN_BLOCKS) ?? 0
  const done = tokens.slice(0, cut)
  const doneText = done.map(({ raw }) => raw).join('')
  const staysOpen = cut === 0 || mayBeInFormula(text.slice(base.openFrom), doneText.length)
  if (staysOpen || !text.startsWith(doneText, base.openFrom)) return { ...base, text, open: tokens }
  return {
    text,
    settled: [...base.settled, ...done],
    outline: rankHeadings(done, base.outline),
    openFrom: base.openFrom + doneText.length,
    open: tokens.slice(cut),
  }
}
