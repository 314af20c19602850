// In a plain folder an agent may run `git init`, and Signalbox then runs git there. So what it makes must run nothing.
import { lstat, readdir, readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'

const PLAIN_SECTION = /^\[(core|user|init|extensions|(remote|branch) "[\w./-]+")\]$/
const PLAIN_SETTING =
  /^(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|precomposeunicode|autocrlf|objectformat|refstorage|defaultbranch|name|email|url|fetch|remote|merge) = [^\\]*$/i

/** The paths to watch in a folder that is no repository yet. */
export const newRepositoryPaths = (top: string): string[] =>
  ['.git/config', '.git/hooks', '.git/commondir'].map((name) => join(top, name))

/** Whether one of those paths holds no more than `git init` and a first commit leave there. */
export async function isAsGitMakesIt(path: string): Promise<boolean> {
  const [stats, folder] = await Promise.all([lstat(path), lstat(join(path, '..'))])
  if (basename(join(path, '..')) !== '.git' || !folder.isDirectory()) return false
  if (basename(path) === 'hooks' && stats.isDirectory()) {
    return (await readdir(path)).every((name) => name.endsWith('.sample'))
  }
  if (basename(path) !== 'config' || !stats.isFile()) return false
  const lines = (await readFile(path, 'utf8')).split('\n').map((line) => line.trim())
  return lines.every((line) => line === '' || PLAIN_SECTION.test(line) || PLAIN_SETTING.test(line))
}

/** A `.git` that is a file or a link could name any folder as the repository. */
export async function isGitPointer(top: string): Promise<boolean> {
  const stats = await lstat(join(top, '.git')).catch(() => undefined)
  return stats !== undefined && !stats.isDirectory()
}
