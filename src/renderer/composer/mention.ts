/** Longer than anyone types to find a file. It also bounds the work done at each key. */
const MAX_QUERY_CHARS = 200

export interface Mention {
  /** Where its `@` is. */
  start: number
  query: string
}

/** The `@word` that ends at the caret. An `@` inside a word, as in a mail address, is none. */
export function mentionAt(text: string, caret: number): Mention | undefined {
  const query = /(?:^|[\s(])@([^\s"]*)$/.exec(text.slice(Math.max(0, caret - MAX_QUERY_CHARS), caret))?.[1]
  return query === undefined ? undefined : { start: caret - query.length - 1, query }
}

/** A path as agents read it in a prompt. */
export const mentionOf = (path: string): string => `@${/[\s"]/.test(path) ? JSON.stringify(path) : path} `
