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

/** The one file that a path stands for, or the folders in which to look for a bare name, best first. */
export type Search = { file: string } | { folders: string[] }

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

  if (path.basename(command) !== command) return { file: path.resolve(cwd ?? home, expand(command)) }

  const listed = (read('PATH') ?? '').split(path.delimiter).map((entry) => expand(entry.replace(/^"(.*)"$/, '$1')))
  const inHome = HOME_FOLDERS.map((folder) => path.join(home, folder))
  const inSystem = windows ? [path.join(read('APPDATA') ?? path.join(home, 'AppData/Roaming'), 'npm')] : SYSTEM_FOLDERS
  // A relative entry would let a repository supply its own `claude`.
  const absolute = [...listed, ...inHome, ...inSystem].filter((folder) => path.isAbsolute(folder))
  return { folders: [...new Set(absolute)] }
}
