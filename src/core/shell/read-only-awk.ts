import { readOptions } from './options.ts'
import type { Reader } from './read-only-programs.ts'

/** One-liners are far shorter. Each `print` is read to the end of its statement, so length costs its square. */
const MAX_PROGRAM_LENGTH = 4000
/** These run a command, read another file or the environment, or load code. They count even inside a string. */
const REACHES_OUT = /system|getline|ARG[CV]|ENVIRON|SYMTAB|@|\\\r?\n/
/** A `print` and its arguments, up to the first character that ends them, redirects them or is hard to read. */
const PRINT = /(?=print(?:"(?:\\.|[^"\\\n])*"|[^";}>|/#])*(.?)(.*))/gs

/** awk with a program that only prints to its output. */
export const readAwk: Reader = (args) => {
  const { flags, operands } = readOptions(args, '-F -v', 'leading')
  const [program, ...files] = operands
  if (program === undefined || program.length > MAX_PROGRAM_LENGTH) return undefined
  if (flags.some(({ name }) => name !== '-F' && name !== '-v')) return undefined
  return REACHES_OUT.test(program) || redirects(program) ? undefined : files
}

/** `>` and `|` write only after `print`. Elsewhere they compare, as in `NR > 1 || /a|b/`. */
function redirects(program: string): boolean {
  return [...program.matchAll(PRINT)].some(([, stop = '', rest]) => !/[;}]/.test(stop) && /[>|]/.test(stop + rest))
}
