import { Lexer, type Token } from 'marked'
import { StreamingMessageParser } from '#core/artifacts/index.ts'
import { MARKDOWN_OPTIONS } from './options.ts'

const INLINE = new Set(['strong', 'em', 'del', 'link'])

function childrenOf(token: Token): Token[] | undefined {
  if ('items' in token) return token.items
  return 'tokens' in token ? token.tokens : undefined
}

function wordsOf(token: Token): string {
  const children = childrenOf(token)
  if (children) return children.map(wordsOf).join('') + (INLINE.has(token.type) ? '' : ' ')
  if (token.type === 'code') return `${token.text} `
  return 'text' in token ? token.text : token.raw.replace(/[|:-]{2,}|\|/g, ' ')
}

/** Markdown without the marks, which a screen reader would spell out. */
export const spokenText = (markdown: string): string =>
  Lexer.lex(markdown, MARKDOWN_OPTIONS).map(wordsOf).join('').replace(/\s+/g, ' ').trim()

export function withoutArtifacts(message: string): string {
  const parser = new StreamingMessageParser({ artifactElement: () => '\n\n' })
  return parser.push('', message) + parser.end('')
}
