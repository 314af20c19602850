import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { walk } from '../../files/file-finder.ts'
import { isMissing } from '../../files/folder.ts'
import { fieldsOf, type Git, gitIn } from '../../git/git.ts'
import type { Environment } from '../../processes/environment.ts'

/** Git lists a large repository in a second. A folder that takes this long is no project. */
const DEADLINE_MS = 15_000
/** A new project has these before it has a .gitignore. */
const NEVER = ['node_modules', '__pycache__', '.venv', '.DS_Store'].map((name) => `--exclude=${name}`)
const LIST = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', ...NEVER]

/** A folder that its repository ignores whole, as one of dotfiles may, is a project of its own. */
async function isVersioned(git: Git): Promise<boolean> {
  const succeeds = (...args: string[]) => git(args).then(Boolean, () => false)
  const prefix = await git(['rev-parse', '--show-prefix']).then(String, () => undefined)
  return prefix !== undefined && !(prefix.trim() && (await succeeds('check-ignore', '--quiet', '.')))
}

/** Git reads ignore rules only for a repository, so the folder borrows an empty one. */
async function listUnversioned(git: Git): Promise<Buffer> {
  const borrowed = await mkdtemp(join(tmpdir(), 'signalbox-list-'))
  try {
    await git(['init', '--quiet', '--bare', '--template=', borrowed])
    return await git(LIST, { env: { GIT_DIR: borrowed, GIT_WORK_TREE: '.' } })
  } finally {
    await rm(borrowed, { recursive: true, force: true })
  }
}

/** The paths that no ignore rule covers. `readable` is false if there are rules, and no git to read them. */
export async function listProject(folder: string, stop: AbortSignal): Promise<{ paths: string[]; readable: boolean }> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(DEADLINE_MS)])
  const git = gitIn(folder, 'git', process.env as Environment, signal)
  try {
    const listed = (await isVersioned(git)) ? await git(LIST) : await listUnversioned(git)
    return { paths: [...new Set(fieldsOf(listed))], readable: true }
  } catch (error) {
    stop.throwIfAborted()
    const paths = await walk(folder)
    return { paths, readable: isMissing(error) && !paths.some((path) => path.endsWith('.gitignore')) }
  }
}
