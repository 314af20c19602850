import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Environment } from '../host/processes/environment.ts'
import { walk } from '../host/projects/file-finder.ts'
import { fieldsOf, type Git } from '../host/projects/git/git.ts'
import { findGit, isIgnored } from '../host/projects/git/repository.ts'
import { listAcrossRepositories } from '../host/projects/nested-repositories.ts'
import { isSecretPath } from './secrets.ts'

/** Git lists a large repository in a second. A folder that takes this long is no project. */
const DEADLINE_MS = 15_000
/** A new project has these before it has a .gitignore. */
const NEVER = ['node_modules', '__pycache__', '.venv', '.DS_Store'].map((name) => `--exclude=${name}`)
const LIST = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', ...NEVER]
const LIST_IGNORED = ['ls-files', '-z', '--others', '--ignored', '--directory', '--exclude-standard', ...NEVER]

/** An ignored `.env` is named, or the model would write a new one over it. */
async function list(git: Git, options?: Parameters<Git>[1]): Promise<string[]> {
  const [listed, ignored] = await Promise.all([git(LIST, options), git(LIST_IGNORED, options)])
  return [...fieldsOf(listed), ...fieldsOf(ignored).filter((path) => !path.endsWith('/') && isSecretPath(path))]
}

/** A folder that its repository ignores whole, as one of dotfiles may, is a project of its own. */
async function isVersioned(git: Git): Promise<boolean> {
  const prefix = await git(['rev-parse', '--show-prefix']).then(String, () => undefined)
  return prefix !== undefined && !(prefix.trim() && (await isIgnored(git)))
}

/** Git reads ignore rules only for a repository, so the folder borrows an empty one. */
async function listUnversioned(git: Git): Promise<string[]> {
  const borrowed = await mkdtemp(join(tmpdir(), 'signalbox-list-'))
  try {
    await git(['init', '--quiet', '--bare', '--template=', borrowed])
    return await list(git, { env: { GIT_DIR: borrowed, GIT_WORK_TREE: '.' } })
  } finally {
    await rm(borrowed, { recursive: true, force: true })
  }
}

class NoGit extends Error {}

function listWithin(folder: string, signal: AbortSignal): Promise<string[]> {
  return listAcrossRepositories(folder, async (each) => {
    const git = await findGit(each, process.env as Environment, signal)
    if (!git.ok) throw new NoGit(git.error)
    return (await isVersioned(git.value)) ? list(git.value) : listUnversioned(git.value)
  })
}

/** The paths that the model may be told of. `readable` is false if there are rules, and no git to read them. */
export async function listProject(folder: string, stop: AbortSignal): Promise<{ paths: string[]; readable: boolean }> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(DEADLINE_MS)])
  try {
    return { paths: [...new Set(await listWithin(folder, signal))], readable: true }
  } catch (error) {
    stop.throwIfAborted()
    const paths = await walk(folder)
    return { paths, readable: error instanceof NoGit && !paths.some((path) => path.endsWith('.gitignore')) }
  }
}
