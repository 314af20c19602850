import type { Token, TokenizerExtension } from 'marked'
import { PIECE_CHARS, PIECE_LINES, WHOLE_PIECES } from '../../ui/pieces.ts'

/** The header, and the line of dashes under it. */
const HEAD = /^(?=[^\n]*\|)[^\n]+\n {0,3}(?=[^\n]*-)[-|:][-|: \t]*\n/
const LINE_OF_NO_ROW = /^[^|\n]*$/m

/** A table whose rows are read only when they come into view. */
export interface LongTable {
  type: 'long-table'
  raw: string
  head: string
  rows: string
}

export const isLongTable = (token: Token): token is LongTable => token.type === 'long-table'

const isLong = (rows: string) =>
  rows.length > WHOLE_PIECES * PIECE_CHARS || rows.split('\n').length > WHOLE_PIECES * PIECE_LINES

export const longTables: TokenizerExtension = {
  name: 'long-table',
  level: 'block',

  tokenizer(source): LongTable | undefined {
    const head = HEAD.exec(source)?.[0]
    if (head === undefined) return undefined
    const after = source.slice(head.length)
    const rows = after.slice(0, LINE_OF_NO_ROW.exec(after)?.index)
    const isTable = isLong(rows) && this.lexer.options.tokenizer?.table(head) !== undefined
    return isTable ? { type: 'long-table', raw: head + rows, head, rows } : undefined
  },
}
