import type { BoltAction } from './types.ts'

const MARKDOWN_FILE = /\.(?:md|mdx|markdown)$/i
const OPENING_FENCE = /^\s*(`{3,}(?!`)|~{3,}(?!~))[^`\n]*\n/
const FENCE_LINE = /^[ \t]*(`{3,}|~{3,})(.*)$/gm

export const invalidAction = (reason: string): BoltAction => ({ type: 'invalid', reason, content: '' })

export function actionOf(attributes: Map<string, string>): BoltAction {
  const written = attributes.get('type')?.trim()
  const type = written?.toLowerCase()
  if (type === 'shell' || type === 'start' || type === 'build') return { type, content: '' }
  if (type !== 'file') {
    const problem = written ? `“${written}” is not a type of action.` : 'The action has no type.'
    return invalidAction(`${problem} Use file, shell, start or build.`)
  }
  const filePath = attributes.get('filepath')
  return filePath?.trim() ? { type, filePath, content: '' } : invalidAction('The file action has no filePath.')
}

/** What is inside the fence, if one fence wraps the whole text. */
function unfenced(text: string): string {
  const [opening, fence] = OPENING_FENCE.exec(text) ?? []
  if (!opening || !fence) return text
  const rest = text.slice(opening.length).trimEnd()
  const lastLine = rest.lastIndexOf('\n') + 1
  const closing = rest.slice(lastLine).trim()
  if (!closing.startsWith(fence) || closing.replaceAll(fence.charAt(0), '') !== '') return text
  const inside = rest.slice(0, lastLine)
  for (const [, inner = '', language = ''] of inside.matchAll(FENCE_LINE)) {
    // With a language it opens a block inside the file. Without, it ends the first of several blocks.
    if (inner.startsWith(fence)) return language.trim() ? inside : text
  }
  return inside
}

/** The action with its content, from the text between its tags. */
export function completed(action: BoltAction, written: string): BoltAction {
  if (action.type !== 'file') return { ...action, content: unfenced(written).trim() }
  const lastLine = written.lastIndexOf('\n') + 1
  // Blanks before a closing tag on a line of its own indent the tag.
  const text = written.slice(lastLine).trim() ? written : written.slice(0, lastLine)
  const content = MARKDOWN_FILE.test(action.filePath) ? text : unfenced(text)
  return { ...action, content: content.endsWith('\n') ? content : `${content}\n` }
}
