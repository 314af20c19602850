// Takes the place of the built-in parser for Claude Code: it keeps what Claude says, and only names the tools.
// Approvals and the guard do not depend on it.
export function parseStdoutLine(line, ts) {
  const { type, message, parent_tool_use_id, is_error, result } = JSON.parse(line)
  if (type === 'result') return [{ kind: 'result', ts, isError: is_error, text: result }]
  if (type !== 'assistant' || parent_tool_use_id) return []
  return message.content.flatMap((block) => {
    if (block.type === 'text') return [{ kind: 'assistant', ts, text: block.text }]
    return block.type === 'tool_use' ? [{ kind: 'system', ts, text: `Used ${block.name}` }] : []
  })
}
