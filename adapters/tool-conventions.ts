import type { Todo } from '#core/transcript/tools.ts'

// What the tools of several agents have in common, mostly because they follow Claude Code's.

/** The width of a line number in `cat -n`. */
const NUMBER_WIDTH = 6
const SEARCH_REMARK = /^(?:No (?:files|matches) found|Found \d+ |\(Results are)/

/** A tool's name as `mcp__SERVER__TOOL`. */
export const MCP_NAME = /^mcp__(.+?)__(.+)$/

/** The first and the last line of a partial read; -1 is the end of the file. */
export function viewRange(offset: number | undefined, limit: number | undefined): number[] | undefined {
  if (!offset && !limit) return undefined
  const first = offset || 1
  return [first, limit ? first + limit - 1 : -1]
}

export function numberedLine(number: number | string, line: string): string {
  return `${String(number).padStart(NUMBER_WIDTH)}\t${line}`
}

/** The lines of a search's output, without its remarks on how much it found. */
export function foundLines(output: string): string[] {
  return output.split('\n').filter((line) => line && !SEARCH_REMARK.test(line))
}

export function todoStatus(status: string | undefined): Todo['status'] {
  if (status === 'completed') return 'done'
  // Codex's protocol spells it in camel case, and its history files like the others.
  return status === 'in_progress' || status === 'inProgress' ? 'in_progress' : 'todo'
}
