import { NETWORK_READERS } from './network-readers.ts'
import { names } from './options.ts'
import { hasDrive, resolvePath, type ShellFolders, segmentsOf, WILDCARD } from './paths.ts'
import { type PlainCommand, readPlainLine } from './plain-line.ts'
import { readAwk } from './read-only-awk.ts'
import { readGit } from './read-only-git.ts'
import { readGo } from './read-only-go.ts'
import { READERS } from './read-only-programs.ts'
import { descentOf, type Search } from './searches.ts'
import { isHarmless } from './variables.ts'

const FILE_READERS = new Map([...READERS, ['awk', readAwk], ['gawk', readAwk], ['git', readGit], ['go', readGo]])
/** A glob may expand to a file named like a flag. These programs have no flag that writes or runs anything. */
const SAFE_WITH_ANY_FLAG = names('cat du echo egrep fgrep grep head ls stat tail wc')
/** For these, one word that turns into two changes what the command does. */
const UNSAFE_WITH_GLOBS = names('uniq xxd test [ printf')

/** All that a line reads. The caller follows links, and checks that everything lies inside the folder. */
export interface Reading {
  /** Absolute and normalised. They need not exist. A glob gives the folder before its first wildcard. */
  paths: string[]
  searches: Search[]
  /** Whether it fetches something too. */
  network: boolean
}

/** What one command reads, as it is written. */
interface CommandReading {
  files: string[]
  globs: string[]
  network: boolean
}

/** What a line reads if it is plainly read-only; undefined if it may do more, or if that cannot be known. */
export function readingOf(line: string, folders: ShellFolders): Reading | undefined {
  return readingExcept(() => false, line, folders)
}

/** Like `readingOf`, but the commands that `isExempt` picks need not be read-only, and are left out. */
export function readingExcept(
  isExempt: (command: PlainCommand) => boolean,
  line: string,
  folders: ShellFolders,
): Reading | undefined {
  const commands = readPlainLine(line, folders)
  if (!commands) return undefined
  const absolute = (folder: string, file: string) => {
    const path = resolvePath(folder, file)
    return hasDrive(folders.cwd) ? path.replace(/^\/([a-z])(\/|$)/, withDrive) : path
  }
  const paths = new Set<string>()
  const searches: Search[] = []
  let network = false
  for (const command of commands) {
    const isCd = command.words[0] === 'cd'
    const own = !isCd && isExempt(command) ? { files: [], globs: [], network: false } : readBy(command, folders)
    if (!own) return undefined
    network ||= own.network
    const descent = descentOf(command.words)
    for (const folder of command.folders) {
      const canClimb = folder === resolvePath('/', folders.cwd)
      for (const file of [...own.files, ...own.globs.map(folderOf), ...command.inputs]) {
        // `cd` removes `..` by the text, as `resolvePath` does.
        if (!(isCd && own.files.includes(file)) && climbsOutOfLink(file, canClimb)) return undefined
        paths.add(absolute(folder, file))
      }
      for (const glob of own.globs)
        searches.push({ folder: absolute(folder, folderOf(glob)), pattern: patternOf(glob), descent })
      if (descent) for (const file of own.files) searches.push({ folder: absolute(folder, file), pattern: [], descent })
    }
  }
  return { paths: [...paths], searches, network }
}

/** What one command reads; undefined unless it is plainly read-only. */
export function readBy({ words, globs, variables }: PlainCommand, folders: ShellFolders): CommandReading | undefined {
  const [name = '', ...args] = words
  if (!variables.every(isHarmless)) return undefined
  if (name === 'cd') return { files: [args[0] ?? folders.home], globs: [], network: false }
  const besideNetwork = NETWORK_READERS.get(name)?.(args)
  const files = besideNetwork ?? FILE_READERS.get(name)?.(args)
  if (!files) return undefined
  // A query such as `repos/a/b/issues?state=open` is a glob to the shell, but matches nothing.
  const isGlob = new Set(besideNetwork ? globs.filter((glob) => !/^\w[^*?[]*\?\w+=/.test(glob)) : globs)
  const isFile = new Set(files)
  const isSafe = (glob: string) =>
    SAFE_WITH_ANY_FLAG.has(name) ||
    (!UNSAFE_WITH_GLOBS.has(name) && !/^[-*?[]/.test(glob) && (name === 'git' || isFile.has(glob)))
  if (![...isGlob].every((glob) => isSafe(glob) && !mayClimb(glob))) return undefined
  const named = files.filter((file) => !isGlob.has(file) && file !== '-' && file !== '/dev/null')
  return { files: named, globs: [...isGlob], network: besideNetwork !== undefined }
}

/** Where the first name that has a wildcard starts. */
const patternStart = (glob: string) => glob.lastIndexOf('/', glob.search(WILDCARD)) + 1

const folderOf = (glob: string) => glob.slice(0, patternStart(glob)) || '.'

const patternOf = (glob: string) => segmentsOf(glob.slice(patternStart(glob)))

/** Whether a glob may leave the folder before its first wildcard. In older shells `.*` matches `..`. */
function mayClimb(glob: string): boolean {
  return patternOf(glob).some((segment) => /^\.(\.?$|\.?[*?[])/.test(segment))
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
