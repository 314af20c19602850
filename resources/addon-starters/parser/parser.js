// Reads Claude Code's output in place of the built-in parser. For another agent, change the type in addon.json.
/** @import { Entry, ParseStdoutLine } from 'signalbox/addon' */

/**
 * @typedef {{ type: 'text', text: string }
 *   | { type: 'tool_use', id: string, name: string, input: unknown }
 *   | { type: 'tool_result', tool_use_id: string, content: unknown, is_error?: boolean }} Block
 */

/**
 * @param {Block} block
 * @returns {Entry[]}
 */
function entriesOf(block) {
  switch (block.type) {
    case 'text':
      return [{ kind: 'assistant', text: `**Your own parser:** ${block.text}` }]
    case 'tool_use':
      // A tool's name and input choose its card.
      return [{ kind: 'tool_call', toolUseId: block.id, name: block.name, input: block.input }]
    case 'tool_result':
      return [{ kind: 'tool_result', toolUseId: block.tool_use_id, content: block.content, isError: block.is_error }]
    default:
      return []
  }
}

/** @type {ParseStdoutLine} */
export function parseStdoutLine(line) {
  if (line.trim() === '') return []
  const { type, message, usage, is_error: isError, result } = JSON.parse(line)
  if (type === 'result') {
    const errors = isError && result ? [result] : []
    return [{ kind: 'result', isError, errors, inputTokens: usage?.input_tokens, outputTokens: usage?.output_tokens }]
  }
  /** @type {Block[]} */
  const blocks = Array.isArray(message?.content) ? message.content : []
  // Signalbox shows the user's own words itself.
  return blocks.filter((block) => type === 'assistant' || block.type === 'tool_result').flatMap(entriesOf)
}
