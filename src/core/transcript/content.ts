import type { ContentPart } from './tools.ts'

export function textParts(text: string): ContentPart[] {
  return text === '' ? [] : [{ type: 'text', text }]
}

export function textOf(content: readonly ContentPart[]): string {
  return content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n')
}
