import type { TokenizerExtension } from 'marked'

/** A formula is on lines of its own, with no blank line inside. So `$$` in prose or in a shell command stays text. */
const FORMULA =
  /^ {0,3}(?:\$\$((?:(?!\$\$|\n\s*\n)[\s\S]){1,5000})\$\$|\\\[((?:(?!\\\]|\n\s*\n)[\s\S]){1,5000})\\\]) *(?:\n|$)/
const OPENING = /\n {0,3}(?:\$\$|\\\[)/g

/** Whether more text could make a formula of something before this place, since no blank line lies between. */
export function mayBeInFormula(text: string, place: number): boolean {
  const stretchStart = text.lastIndexOf('\n\n') + 1
  return stretchStart < place && `\n${text.slice(stretchStart)}`.search(OPENING) !== -1
}

/** Reads `$$…$$` and `\[…\]` as a code block in the language `math`. */
export const mathBlocks: TokenizerExtension = {
  name: 'math',
  level: 'block',

  // Only this paragraph is searched, or a long text would be searched to its end for each of its paragraphs.
  start(source) {
    const end = source.indexOf('\n\n')
    const paragraph = end === -1 ? source : source.slice(0, end)
    for (const { index } of paragraph.matchAll(OPENING)) if (FORMULA.test(paragraph.slice(index + 1))) return index + 1
    return undefined
  },

  tokenizer(source) {
    const [raw, dollars, brackets] = FORMULA.exec(source) ?? []
    return raw === undefined ? undefined : { type: 'code', lang: 'math', raw, text: (dollars ?? brackets ?? '').trim() }
  },
}
