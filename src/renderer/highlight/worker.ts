import { createCssVariablesTheme, createHighlighterCore } from 'shiki/core'
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript'
import type { HighlightReply, HighlightRequest, Span } from './highlight.ts'
import { GRAMMARS, languageOf } from './languages.ts'

/** A grammar's patterns can take minutes on a minified line. */
const MAX_LINE_CHARS = 2000

const theme = createCssVariablesTheme({ variablePrefix: '--code-' })
const ready = createHighlighterCore({ themes: [theme], engine: createJavaScriptRegexEngine({ forgiving: true }) })

async function colour({ code, hint }: HighlightRequest): Promise<Span[][]> {
  const lang = languageOf(hint)
  if (!lang) return []
  const highlighter = await ready
  await highlighter.loadLanguage(GRAMMARS[lang])
  const lines = highlighter.codeToTokensBase(code, { lang, theme, tokenizeMaxLineLength: MAX_LINE_CHARS })
  return lines.map((tokens) => tokens.map(({ content, color }) => ({ text: content, color })))
}

self.onmessage = async ({ data }: MessageEvent<HighlightRequest>) => {
  const reply: HighlightReply = { id: data.id, lines: await colour(data).catch(() => []) }
  self.postMessage(reply)
}
