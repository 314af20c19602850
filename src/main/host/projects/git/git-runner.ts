import { dirname, resolve } from 'node:path'
import { deadlineSignal, startDeadline, timeoutError } from '#adapters/deadline.ts'
import type { Environment } from '../../processes/environment.ts'
import { findExecutable } from '../../processes/executable.ts'
import { withoutOwnFilters } from './foreign-filters.ts'
import { ask, commitOf, type Git, gitIn, joinFields } from './git.ts'
import { openRepository, type Repository } from './repository.ts'

/** A checkout of a very large repository, with files to fetch from LFS. */
const DEADLINE_MS = 15 * 60_000

const NO_GIT = 'Git was not found. Install it, then try again.'

/** Runs git for worktrees and merges. No stop or quit ends a command half-way: each is short, and leaves git in order. */
export interface GitRunner {
  /** In any folder of a repository. */
  within(folder: string): Git
  /** At the top of a checkout. If that has lost its `.git`, git does not go on to a repository around it. */
  at(top: string): Git
  /** As `at`, for reading the files of a repository that may lie inside a worktree. With no path, of that itself. */
  inside(worktree: string, path: string): Git
  /** For snapshots and diffs. */
  open(top: string): Promise<Repository>
}

export function createGitRunner(loginEnvironment: () => Promise<Environment>): GitRunner {
  async function run(folder: string, own: Environment, ...[args, options]: Parameters<Git>): Promise<Buffer> {
    const login = await loginEnvironment()
    const program = await findExecutable('git', login)
    if (!program.ok) throw new Error(NO_GIT)
    const deadline = new AbortController()
    const callOff = startDeadline(DEADLINE_MS, () => deadline.abort(timeoutError()))
    return gitIn(folder, program.value.file, { ...login, ...own }, deadline.signal)(args, options).finally(callOff)
  }

  function at(top: string): Git {
    return (...call) => run(top, { GIT_CEILING_DIRECTORIES: dirname(top) }, ...call)
  }

  return {
    at,

    within(folder: string): Git {
      return (...call) => run(folder, {}, ...call)
    },

    inside(worktree: string, path: string): Git {
      const git = at(resolve(worktree, path))
      if (path === '') return git
      return async (args, options) =>
        git(args, { ...options, env: { ...options?.env, ...(await withoutOwnFilters(git)) } })
    },

    async open(top: string): Promise<Repository> {
      const env = { ...(await loginEnvironment()), GIT_CEILING_DIRECTORIES: dirname(top) }
      const opened = await openRepository(top, env, deadlineSignal(DEADLINE_MS))
      if (!opened.ok) throw new Error(`Git cannot open ${top}. Check that it is still there.`)
      return opened.value
    },
  }
}

export const isAncestor = async (git: Git, older: string, newer: string): Promise<boolean> =>
  (await ask(git, 'merge-base', '--is-ancestor', older, newer)) !== undefined

export async function tipOf(git: Git, branch: string): Promise<string> {
  const tip = await commitOf(git, `refs/heads/${branch}`)
  if (!tip) throw new Error(`The branch ${branch} is gone, or its repository is. Bring it back, then try again.`)
  return tip
}

export const literal = (path: string): string => `:(literal)${path}`

export const PATHS_FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul']

/** The input that names every path but these. */
export const excluding = (paths: string[]): Buffer =>
  joinFields(['.', ...paths.map((path) => `:(exclude,literal)${path}`)])
