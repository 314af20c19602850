import { flagValues, hasFlag, readOptions } from './options.ts'
import { WILDCARD } from './paths.ts'
import { GREP_VALUED, RG_VALUED } from './read-only-programs.ts'

/** How a program goes down into the folders that it is given, following the links that it meets there. */
export interface Descent {
  /** How many levels. */
  depth: number
  /** Globs, one of which a file's name must match to be read. With none, every file is. */
  only: string[]
  /** The names of folders that it does not enter. */
  skipped: string[]
}

/** Files that a command reaches without naming them. Only the disk can tell whether a link among them leads away. */
export interface Search {
  /** Absolute. */
  folder: string
  /** A glob below the folder, a name at a time. Empty for the folder itself. */
  pattern: string[]
  /** What happens at each match. */
  descent?: Descent
}

const EVERYTHING: Descent = { depth: Number.POSITIVE_INFINITY, only: [], skipped: [] }

/** Undefined for a program that follows only the links that it is given, as `grep -r` and `find` do. */
export function descentOf([program, ...args]: string[]): Descent | undefined {
  switch (program) {
    case 'grep':
    case 'egrep':
    case 'fgrep': {
      const options = readOptions(args, GREP_VALUED)
      if (!hasFlag(options, '-R --dereference-recursive')) return undefined
      // Beside an `--exclude`, files that match neither may be read.
      const only = hasFlag(options, '--exclude') ? [] : flagValues(options, '--include')
      return { ...EVERYTHING, only, skipped: flagValues(options, '--exclude-dir') }
    }
    case 'rg':
      return hasFlag(readOptions(args, RG_VALUED), '-L --follow') ? EVERYTHING : undefined
    case 'find':
      return args[0] === '-L' ? EVERYTHING : undefined
    case 'diff':
      // Given folders, it compares the files in them.
      return hasFlag(readOptions(args, '-U -x'), '-r --recursive') ? EVERYTHING : { ...EVERYTHING, depth: 1 }
    default:
      return undefined
  }
}

/**
 * True for every name that a glob matches in any shell, and for some more: only the text before its first wildcard
 * and after its last is compared. Shells and their options differ on case, hidden files and brackets.
 */
export function mayMatch(glob: string, name: string): boolean {
  const pieces = folded(glob).split(/[*?[\]\\]/)
  if (!WILDCARD.test(glob) && pieces.length === 1) return folded(name) === folded(glob)
  return folded(name).startsWith(pieces[0] ?? '') && folded(name).endsWith(pieces.at(-1) ?? '')
}

const folded = (text: string) => text.normalize().toLowerCase()
