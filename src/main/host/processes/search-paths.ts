import { homedir } from 'node:os'
import { posix, win32 } from 'node:path'
import { type Environment, keyOf } from './child-environment.ts'

/** Where installers put agents, often without the PATH knowing yet. */
const HOME_FOLDERS = [
  '.local/bin',
  '.claude/local',
  '.opencode/bin',
  '.npm-global/bin',
  '.bun/bin',
  '.volta/bin',
  '.cargo/bin',
  'bin',
]
const SYSTEM_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/home/linuxbrew/.linuxbrew/bin']

/** What can be started on Windows, directly or as a shim. */
const WINDOWS_EXTENSIONS = ['.com', '.exe', '.bat', '.cmd', '.ps1']

export interface Search {
  /** For the user: the folders in which a name was looked for, or the one file that a path stands for. */
  searched: string[]
  /** The files to try, best first. */
  candidates: string[]
}

export function planSearch(
  command: string,
  env: Environment,
  cwd: string | undefined,
  platform: NodeJS.Platform,
): Search {
  const windows = platform === 'win32'
  const path = windows ? win32 : posix
  const read = (name: string) => env[keyOf(env, name, platform)]
  const home = read(windows ? 'USERPROFILE' : 'HOME') || homedir()
  const expand = (file: string) => (/^~[/\\]/.test(file) ? path.join(home, file.slice(2)) : file)
  const spellings = (file: string) => (windows ? withExtensions(file, read('PATHEXT')) : [file])

  if (path.basename(command) !== command) {
    const file = path.resolve(cwd ?? home, expand(command))
    return { searched: [file], candidates: spellings(file) }
  }

  const listed = (read('PATH') ?? '').split(path.delimiter).map((entry) => expand(entry.replace(/^"(.*)"$/, '$1')))
  const usual = [
    ...HOME_FOLDERS.map((folder) => path.join(home, folder)),
    ...(windows ? [path.join(read('APPDATA') ?? path.join(home, 'AppData/Roaming'), 'npm')] : SYSTEM_FOLDERS),
  ]
  // A relative entry would let a repository supply its own `claude`.
  const searched = [...new Set([...listed, ...usual].filter((folder) => path.isAbsolute(folder)))]
  return { searched, candidates: searched.flatMap((folder) => spellings(path.join(folder, command))) }
}

/** Never the bare name: npm puts a script for Git Bash there, which Windows cannot start. */
function withExtensions(file: string, pathExt: string | undefined): string[] {
  if (WINDOWS_EXTENSIONS.includes(win32.extname(file).toLowerCase())) return [file]
  const listed = pathExt ? pathExt.toLowerCase().split(';') : WINDOWS_EXTENSIONS
  const extensions = new Set([...listed.filter((extension) => WINDOWS_EXTENSIONS.includes(extension)), '.ps1'])
  return [...extensions].map((extension) => file + extension)
}
