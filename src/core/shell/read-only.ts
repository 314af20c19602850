import { names } from './options.ts'
import { hasDrive, type Place, resolvePath, segmentsOf, WILDCARD } from './paths.ts'
import { type PlainCommand, readPlainLine } from './plain-line.ts'
import { readGit } from './read-only-git.ts'
import { READERS } from './read-only-programs.ts'

/** A glob may expand to a file named like a flag. These programs have no flag that writes or runs anything. */
const SAFE_WITH_ANY_FLAG = names('cat du echo egrep fgrep grep head ls stat tail wc')
/** For these, one word that turns into two changes what the command does. */
const UNSAFE_WITH_GLOBS = names('uniq test [ printf')

/**
 * The absolute, normalised paths that the line reads if it is plainly read-only; undefined if it may write, run
 * something else or reach the network, or if that cannot be known. A glob gives the folder before its first wildcard.
 * The paths need not exist. The caller resolves symlinks and checks that they are inside the folder.
 */
export function pathsReadBy(command: string, place: Place): string[] | undefined {
  return pathsReadExcept(() => false, command, place)
}

/** Like `pathsReadBy`, but the commands that `isExempt` picks need not be read-only. */
export function pathsReadExcept(
  isExempt: (words: string[]) => boolean,
  line: string,
  place: Place,
): string[] | undefined {
  const commands = readPlainLine(line, place)
  if (!commands) return undefined
  const paths = new Set<string>()
  for (const command of commands) {
    const isCd = command.words[0] === 'cd'
    const files = !isCd && isExempt(command.words) ? [] : filesReadBy(command, place)
    if (!files) return undefined
    for (const folder of command.folders) {
      const canClimb = folder === resolvePath('/', place.cwd)
      for (const file of [...files, ...command.inputs]) {
        // `cd` removes `..` by the text, as `resolvePath` does.
        if (!(isCd && files.includes(file)) && climbsOutOfLink(file, canClimb)) return undefined
        paths.add(resolvePath(folder, file))
      }
    }
  }
  return [...paths].map((path) => (hasDrive(place.cwd) ? path.replace(/^\/([a-z])(\/|$)/, withDrive) : path))
}

/** The files that one command reads, as written; undefined unless it is plainly read-only. */
export function filesReadBy({ words, globs }: PlainCommand, place: Place): string[] | undefined {
  const [name = '', ...args] = words
  if (name === 'cd') return [args[0] ?? place.home]
  const files = (name === 'git' ? readGit : READERS.get(name))?.(args)
  if (!files) return undefined
  const isFile = new Set(files)
  const isSafe = (glob: string) =>
    SAFE_WITH_ANY_FLAG.has(name) ||
    (!UNSAFE_WITH_GLOBS.has(name) && !/^[-*?[]/.test(glob) && (name === 'git' || isFile.has(glob)))
  if (!globs.every((glob) => isSafe(glob) && !mayClimb(glob))) return undefined
  const isGlob = new Set(globs)
  return [...files.filter((file) => !isGlob.has(file) && file !== '-' && file !== '/dev/null'), ...globs.map(folderOf)]
}

/** Where the first name that has a wildcard starts. */
const patternStart = (glob: string) => glob.lastIndexOf('/', glob.search(WILDCARD)) + 1

const folderOf = (glob: string) => glob.slice(0, patternStart(glob)) || '.'

/** Whether a glob may leave the folder before its first wildcard. In older shells `.*` matches `..`. */
function mayClimb(glob: string): boolean {
  return segmentsOf(glob.slice(patternStart(glob))).some((segment) => /^\.(\.?$|\.?[*?[])/.test(segment))
}

/** After a symlink, `..` leads to the parent of its target, which the normalised path would hide from the caller. */
function climbsOutOfLink(file: string, canClimb: boolean): boolean {
  const segments = segmentsOf(file).filter((segment) => segment !== '.')
  const lastClimb = segments.lastIndexOf('..')
  return lastClimb >= 0 && (!canClimb || segments.slice(0, lastClimb).some((segment) => segment !== '..'))
}

function withDrive(_match: string, letter: string): string {
  return `${letter.toUpperCase()}:/`
}
