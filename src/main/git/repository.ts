import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Environment } from '../processes/environment.ts'
import { findExecutable } from '../processes/executable.ts'
import { checkFolder } from '../processes/launch-checks.ts'
import { type Git, gitIn, lineOf } from './git.ts'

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

/** Where the refs are. It outlasts a linked worktree. */
export const commonFolderOf = async ({ git, folder }: Repository): Promise<string> =>
  resolve(await realpath(folder), lineOf(await git(['rev-parse', '--git-common-dir'])))

/** The branch that is checked out, even before its first commit, or else the commit. */
export const branchOf = ({ git }: Repository): Promise<string> =>
  git(['symbolic-ref', '--quiet', 'HEAD']).then(
    (ref) => lineOf(ref).replace('refs/heads/', ''),
    async () => lineOf(await git(['rev-parse', '--short', 'HEAD'])),
  )

/** Fails where there is no repository or no git, and rejects where there is one that git cannot read. */
export async function openRepository(
  folder: string,
  env: Environment,
  signal: AbortSignal,
): Promise<Result<Repository>> {
  const found = await findGit(folder, env, signal)
  if (!found.ok) return found
  const git = found.value
  try {
    const answer = await git(['rev-parse', '--is-inside-work-tree', '--show-prefix'], { env: { LC_ALL: 'C' } })
    const [inside, ...prefix] = lineOf(answer).split('\n')
    if (inside !== 'true') return fail(NO_REPOSITORY)
    if (prefix[0] && (await isIgnored(git))) return fail(IGNORED)
    const indexFile = resolve(folder, lineOf(await git(['rev-parse', '--git-path', 'index'])))
    return ok({ folder, prefix: prefix.join('\n'), indexFile, git })
  } catch (error) {
    if (messageOf(error).includes('not a git repository')) return fail(NO_REPOSITORY)
    throw error
  }
}

/** Lends a git whose index is a throw-away file, which does not exist yet. */
export async function withScratchIndex<T>(
  { git }: Repository,
  use: (git: Git, file: string) => Promise<T>,
): Promise<T> {
  const scratch = await mkdtemp(join(tmpdir(), 'signalbox-index-'))
  const file = join(scratch, 'index')
  try {
    return await use((args, options) => git(args, { ...options, env: { ...options?.env, GIT_INDEX_FILE: file } }), file)
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}
