import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'

/** In every language, git quotes the path of a lock that it could not take. */
const QUOTED_LOCK = /['"«„“]\s?([^'"«»„“”\n]+\.lock)\s?['"»“”]/

const MAX_LINK_BYTES = 8192

function lockAmong(words: string, folder: string): string | undefined {
  const quoted = QUOTED_LOCK.exec(words)?.[1]
  const lock = quoted && resolve(folder, quoted)
  // A package manager's lock file may be named too, by a hook or in a conflict.
  return lock && /\.git[\\/]/.test(lock) && existsSync(lock) ? lock : undefined
}

function linkAt(path: string): string {
  try {
    // An agent can put anything there, and reading a pipe would never end.
    const stats = statSync(path)
    return stats.isFile() && stats.size <= MAX_LINK_BYTES ? readFileSync(path, 'utf8') : ''
  } catch {
    return ''
  }
}

/** A worktree's `.git` is a file that names a folder in `.git/worktrees` of its repository. */
function lostRepositoryOf(worktree: string): string | undefined {
  const link = join(worktree, '.git')
  const shared = /^gitdir: (.+)[\\/]worktrees[\\/][^\\/\n]+$/m.exec(linkAt(link))?.[1]
  const gitFolder = shared && resolve(worktree, shared)
  if (!gitFolder || existsSync(gitFolder)) return undefined
  return /[\\/]\.git$/.test(gitFolder) ? dirname(gitFolder) : gitFolder
}

/** A fault around git, and not in what it was asked. Its message says what to do. */
export class GitObstructed extends Error {}

/** Why git failed in this folder, where its own words would be long or would mislead. */
export function obstructionOf(folder: string, words: string): GitObstructed | undefined {
  const gone = existsSync(folder) ? lostRepositoryOf(folder) : folder
  if (gone) return new GitObstructed(`The folder ${gone} is gone. Bring it back, then try again.`)
  const lock = lockAmong(words, folder)
  const advice = 'If no git command is running there, delete that file. Then try again.'
  return lock ? new GitObstructed(`Git has left a lock, ${lock}. ${advice}`) : undefined
}
