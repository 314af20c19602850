import type { AgentCommand } from '#core/session/live.ts'

/** Longer than anyone types to find a file. It also bounds the work done at each key. */
const MAX_QUERY_CHARS = 200

export interface Mention {
  /** A file, or a command. */
  sign: '@' | '/'
  /** The offset of its `@` or `/`. */
  start: number
  query: string
}

/** The `@word`, or the opening `/word`, that ends at the caret. An `@` inside a word, as in a mail address, is none. */
export function mentionAt(text: string, caret: number): Mention | undefined {
  const command = caret <= MAX_QUERY_CHARS ? /^\/([\w:-]*)$/.exec(text.slice(0, caret))?.[1] : undefined
  if (command !== undefined) return { sign: '/', start: 0, query: command }
  const query = /(?:^|[\s(])@([^\s"]*)$/.exec(text.slice(Math.max(0, caret - MAX_QUERY_CHARS), caret))?.[1]
  return query === undefined ? undefined : { sign: '@', start: caret - query.length - 1, query }
}

/** The commands whose names hold the query: the very one first, then those that start with it. */
export function matchCommands(commands: AgentCommand[], query: string): AgentCommand[] {
  const wanted = query.toLowerCase()
  function rank({ name }: AgentCommand): number {
    if (name.toLowerCase() === wanted) return 0
    return name.toLowerCase().startsWith(wanted) ? 1 : 2
  }
  return commands.filter(({ name }) => name.toLowerCase().includes(wanted)).sort((a, b) => rank(a) - rank(b))
}

/** A path as agents read it in a prompt. */
export const mentionOf = (path: string): string => `@${/[\s"]/.test(path) ? JSON.stringify(path) : path} `
