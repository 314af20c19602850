// Claude Code and Qwen Code write a permission rule alike, such as `Bash(git push:*)`.

export function partsOf(rule: string): { ruleTool: string; pattern: string } {
  const [, ruleTool = '', pattern = ''] = /^([^(]+)(?:\((.*)\))?$/s.exec(rule) ?? []
  return { ruleTool, pattern }
}

/** By its whole name, by a beginning and a star, or by the name of its MCP server. */
export function standsFor(ruleTool: string, tool: string): boolean {
  if (ruleTool.endsWith('*')) return tool.startsWith(ruleTool.slice(0, -1))
  return tool === ruleTool || tool.startsWith(`${ruleTool}__`)
}

/** Whether a command has every word of a pattern, wherever and however quoted. */
export function holdsWords(command: string, pattern: string): boolean {
  const unquoted = (text: string) => text.replace(/["'\\]/g, '')
  const text = unquoted(command)
  return unquoted(pattern)
    .split(/:\*|[\s*]/)
    .every((word) => text.includes(word))
}
