import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { scratchPrefix } from '../../../system/files/scratch.ts'
import type { Environment } from '../../processes/environment.ts'
import { findExecutable } from '../../processes/executable.ts'
import { checkFolder } from '../../processes/launch-checks.ts'
import { withoutOwnFilters } from './foreign-filters.ts'
import { type Git, gitIn, lineOf } from './git.ts'
import { GitObstructed } from './git-failure.ts'

const NO_GIT = 'Git was not found. Install it to see changes and to rewind. Everything else works without it.'
const NO_REPOSITORY =
  'This folder is not a git repository. Run “git init” in it to see changes and to rewind. Everything else works without it.'

const IGNORED =
  'The repository around it ignores this folder, so git sees no changes. Everything else works without them.'

/** A folder in a git repository: its top, or any below. Paths are from the folder, and none leads out of it. */
export interface Repository {
  folder: string
  /** The way from the top to the folder: empty, or ending in a slash. */
  prefix: string
  indexFile: string
  /** The `.git` that all its worktrees share. It outlasts a linked worktree. */
  gitFolder: string
  /** Where its own objects are. */
  objectFolder: string
  /** `sha1` or `sha256`. */
  objectFormat: string
  /** Every folder that `git` reads objects from. */
  readableObjectFolders(): string[]
  /** Opens a submodule, or another repository, whose top is at this path. Rejects with the reason if it cannot. */
  openNested(path: string): Promise<Repository>
  git: Git
}

/** Whether the repository ignores the whole folder that git runs in. */
export const isIgnored = (git: Git): Promise<boolean> =>
  git(['check-ignore', '--quiet', '.']).then(
    () => true,
    () => false,
  )

export async function findGit(folder: string, env: Environment, signal: AbortSignal): Promise<Result<Git>> {
  const program = await findExecutable('git', env)
  if (!program.ok) return fail(NO_GIT)
  if (!(await checkFolder(folder)).ok) return fail(`This session’s folder, ${folder}, is gone.`)
  return ok(gitIn(folder, program.value.file, env, signal))
}

/** The branch that is checked out, even before its first commit, or else the commit. */
export const branchOf = ({ git }: Repository): Promise<string> =>
  git(['symbolic-ref', '--quiet', 'HEAD']).then(
    (ref) => lineOf(ref).replace('refs/heads/', ''),
    async () => lineOf(await git(['rev-parse', '--short', 'HEAD'])),
  )

const FACTS = ['--show-object-format', '--git-common-dir', '--git-path', 'index', '--git-path', 'objects']

async function describe(folder: string, env: Environment, signal: AbortSignal, git: Git) {
  const answer = await git(['rev-parse', '--is-inside-work-tree', ...FACTS, '--show-prefix'], { env: { LC_ALL: 'C' } })
  const [inside, objectFormat = '', common = '', index = '', objects = '', ...prefix] = lineOf(answer).split('\n')
  const real = await realpath(folder)
  const objectFolder = resolve(real, objects)

  async function openNested(path: string): Promise<Repository> {
    const top = join(real, path)
    // If its `.git` is broken, git must not go on to the repository around it.
    const alone = { ...env, GIT_CEILING_DIRECTORIES: dirname(top) }
    const plain = await findGit(top, alone, signal)
    const opened = plain.ok
      ? await openRepository(top, { ...alone, ...(await withoutOwnFilters(plain.value)) }, signal)
      : plain
    if (!opened.ok) throw new Error('Git cannot open it.')
    if (opened.value.objectFormat !== objectFormat) throw new Error('It names its objects by another kind of hash.')
    return opened.value
  }

  const repository: Repository = {
    folder,
    prefix: prefix.join('\n'),
    indexFile: resolve(real, index),
    gitFolder: resolve(real, common),
    objectFolder,
    objectFormat,
    readableObjectFolders: () => [objectFolder],
    openNested,
    git,
  }
  return { repository, hasFiles: inside === 'true' }
}

/** Fails where there is no repository or no git, and rejects where there is one that git cannot read. */
export async function openRepository(
  folder: string,
  env: Environment,
  signal: AbortSignal,
): Promise<Result<Repository>> {
  const git = await findGit(folder, env, signal)
  if (!git.ok) return git
  try {
    const { repository, hasFiles } = await describe(folder, env, signal, git.value)
    if (!hasFiles) return fail(NO_REPOSITORY)
    if (repository.prefix !== '' && (await isIgnored(git.value))) return fail(IGNORED)
    return ok(repository)
  } catch (error) {
    if (error instanceof GitObstructed) return fail(error.message)
    if (messageOf(error).includes('not a git repository')) return fail(NO_REPOSITORY)
    throw error
  }
}

/** Opens a repository by its `.git`, for work on refs and objects alone. Rejects if it cannot. */
export async function openGitFolder(gitFolder: string, env: Environment, signal: AbortSignal): Promise<Repository> {
  const found = await findGit(gitFolder, env, signal)
  if (!found.ok) throw new Error(found.error)
  const git: Git = (args, options) => found.value(args, { ...options, env: { GIT_DIR: gitFolder, ...options?.env } })
  return (await describe(gitFolder, env, signal, git)).repository
}

/** An empty folder that only this user can read. */
export const makeScratchFolder = (): Promise<string> => mkdtemp(scratchPrefix('git'))

export const removeScratchFolder = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 3 })

/** Lends such a folder. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const scratch = await makeScratchFolder()
  try {
    return await use(scratch)
  } finally {
    await removeScratchFolder(scratch)
  }
}

/** Lends a git whose index is a throw-away file, which does not exist yet. */
export function withScratchIndex<T>(
  { git }: Pick<Repository, 'git'>,
  use: (git: Git, file: string) => Promise<T>,
): Promise<T> {
  return withScratchFolder((scratch) => {
    const file = join(scratch, 'index')
    return use((args, options) => git(args, { ...options, env: { ...options?.env, GIT_INDEX_FILE: file } }), file)
  })
}
