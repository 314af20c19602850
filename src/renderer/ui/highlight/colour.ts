import { createCssVariablesTheme, createHighlighterCore, type GrammarState } from 'shiki/core'
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript'
import { BoundedMap } from '#core/bounded-map.ts'
import type { HighlightRequest, Span } from './highlight.ts'
import { GRAMMARS, languageOf } from './languages.ts'

/** A grammar's patterns can take minutes on a minified line. */
const MAX_LINE_CHARS = 2000
/** A grammar's first line also compiles its patterns, which a busy machine does not do in Shiki's usual 500 ms. */
const MAX_LINE_MS = 5000
/** More pieces than are ever on screen together. */
const REMEMBERED_PIECES = 200

const theme = createCssVariablesTheme({ variablePrefix: '--code-' })
const ready = createHighlighterCore({ themes: [theme], engine: createJavaScriptRegexEngine({ forgiving: true }) })
/** Where the grammar stood at the end of a piece. */
const endStates = new BoundedMap<string, GrammarState | undefined>(REMEMBERED_PIECES)

export async function colour({ code, before, hint }: HighlightRequest): Promise<Span[][]> {
  const lang = languageOf(hint)
  if (!lang) return []
  const highlighter = await ready
  await highlighter.loadLanguage(GRAMMARS[lang])

  const keyOf = (piece: string) => `${lang} ${piece}`
  function read(piece: string, grammarState?: GrammarState) {
    const options = { lang, theme, grammarState, tokenizeMaxLineLength: MAX_LINE_CHARS, tokenizeTimeLimit: MAX_LINE_MS }
    const lines = highlighter.codeToTokensBase(piece, options)
    endStates.set(keyOf(piece), highlighter.getLastGrammarState(lines))
    return lines
  }

  // After a jump into the middle of a text, the piece before is all there is to go by.
  if (before && !endStates.has(keyOf(before))) read(before)
  const start = endStates.get(keyOf(before))
  // Made the newest, so that the many versions of a growing piece do not push it out.
  if (endStates.delete(keyOf(before))) endStates.set(keyOf(before), start)
  return read(code, start).map((tokens) => tokens.map(({ content, color }) => ({ text: content, color })))
}
