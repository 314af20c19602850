import { fail, ok, type Result } from './result.ts'

const PART = /"([^"]*)"|'([^']*)'|([^\s"']+)|(\s+)|(["'])/g
const SHELL_OPERATOR = /^(\|\|?|&&?|;|\d?[<>].*)$/

/** Splits a command as it is typed into words. Quotes group; a backslash is itself, as Windows paths need. */
export function splitWords(line: string): Result<string[]> {
  const words: string[] = []
  let word: string | undefined
  for (const [, doubled, single, bare, space, stray] of `${line} `.matchAll(PART)) {
    if (stray) return fail(`the quote ${stray} is never closed`)
    if (word === undefined && bare && SHELL_OPERATOR.test(bare)) return fail(`${bare} needs a shell: write sh -c '…'`)
    if (!space) word = (word ?? '') + (doubled ?? single ?? bare)
    else if (word !== undefined) words.push(word)
    if (space) word = undefined
  }
  return ok(words)
}

export function joinWords(words: readonly string[]): string {
  const quote = (word: string) => (word.includes('"') ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`)
  return words.map((word) => (/^[^\s"']+$/.test(word) && !SHELL_OPERATOR.test(word) ? word : quote(word))).join(' ')
}

/** One word for a POSIX shell, whatever it holds. */
export function shellWord(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`
}
