import { realpath } from 'node:fs/promises'
import { isAbsolute, join } from 'node:path'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Batch } from '#core/workstreams/batch.ts'
import { branchNameFor } from '#core/workstreams/names.ts'
import { findFolder } from '../../system/files/folder.ts'
import { listBranches } from '../projects/branches.ts'
import { ask, commitOf, type Git, lineOf } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import type { SpecsLocation } from './service.ts'

const NO_COMMIT = 'This repository has no commit yet. Commit your files first: each worktree starts from a commit.'
const DETACHED =
  'HEAD is detached, so there is no branch to merge into. Switch to one, or make one with “git switch -c NAME”.'
const NO_IDENTITY =
  'Git has no identity to commit with. Run “git config --global user.name NAME” and “git config --global user.email ADDRESS”.'

/** Where work starts from, and where it is merged. */
export interface StartingPoint {
  repository: string
  /** The way from the top to the folder that was named. */
  prefix: string
  base: string
}

export async function findTop(
  gitRunner: GitRunner,
  name: string,
  home: string,
): Promise<Result<Omit<StartingPoint, 'base'>>> {
  const folder = await findFolder(name, home)
  if (!folder.ok) return folder
  try {
    const asked = ['rev-parse', '--show-toplevel', '--show-prefix']
    const [top = '', prefix = ''] = lineOf(await gitRunner.within(folder.value)(asked, { env: { LC_ALL: 'C' } })).split(
      '\n',
    )
    return ok({ repository: await realpath(top), prefix })
  } catch (error) {
    return /not a git repository|in a work tree/.test(messageOf(error))
      ? fail(`${folder.value} is not a git repository. Go to one, or run “git init” and commit your files.`)
      : fail(messageOf(error))
  }
}

const branchNames = async (git: Git) => (await listBranches(git)).map(({ name }) => name)

/** Checks that git would make a branch of this name. */
async function checkNewBranch(git: Git, name: string): Promise<Result<void>> {
  // Not `check-ref-format --branch`, which expands names such as `@{-1}`.
  const isSpecial = name.startsWith('-') || name === 'HEAD' || name === '@' || name.includes('\0')
  const isValid = !isSpecial && (await ask(git, 'check-ref-format', `refs/heads/${name}`)) !== undefined
  if (!isValid) return fail(`“${name}” is not a valid name for a branch. Choose one such as “fix/login”.`)

  const branches = await branchNames(git)
  if (branches.includes(name)) return fail(`The branch “${name}” already exists. Choose another name.`)
  // Git keeps a branch as a file, so one name cannot be a folder of another.
  const clash = branches.find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`))
  if (clash) return fail(`Git cannot have a branch “${name}” beside the branch “${clash}”. Choose another name.`)
  return ok()
}

async function checkExistingBranch(git: Git, name: string, base: string): Promise<Result<void>> {
  const found = (await listBranches(git)).find((branch) => branch.name === name)
  if (!found) return fail(`There is no branch “${name}”.`)
  if (found.checkedOutIn) return fail(`“${name}” is checked out in ${found.checkedOutIn}. Start the session there.`)
  return name === base ? fail(`“${name}” cannot be its own base. Choose another.`) : ok()
}

/** Those of the remotes too, since such a name would lead the first push onto someone else's branch. */
export async function takenBranchNames(git: Git): Promise<string[]> {
  const remote = lineOf(await git(['for-each-ref', '--format=%(refname:lstrip=3)', 'refs/remotes/'])).split('\n')
  return [...(await branchNames(git)), ...remote]
}

/** The branch of a single session: the one that was asked for, or a new one that is named after the task. */
export async function chooseBranch(
  git: Git,
  { branch, existing, base, title }: { branch?: string; existing?: string; base: string; title: string },
): Promise<Result<string>> {
  if (existing !== undefined && branch !== undefined) return fail('Name a new branch or an existing one, not both.')
  const name = existing ?? branch
  if (name === undefined) return ok(branchNameFor(title, await takenBranchNames(git)))
  const checked = existing === undefined ? await checkNewBranch(git, name) : await checkExistingBranch(git, name, base)
  return checked.ok ? ok(name) : checked
}

/** Without `base`, the branch that is checked out is the base. */
export async function findStartingPoint(
  gitRunner: GitRunner,
  folder: string,
  home: string,
  base?: string,
): Promise<Result<StartingPoint>> {
  const top = await findTop(gitRunner, folder, home)
  if (!top.ok) return top
  const git = gitRunner.at(top.value.repository)
  if (base !== undefined) {
    const branches = await branchNames(git)
    if (branches.includes(base)) return ok({ ...top.value, base })
    return fail(`There is no branch “${base}” to start from. “git branch” lists the local ones.`)
  }
  const [head, ref] = await Promise.all([commitOf(git, 'HEAD'), ask(git, 'symbolic-ref', '--quiet', 'HEAD')])
  if (!head) return fail(NO_COMMIT)
  return ref ? ok({ ...top.value, base: ref.replace(/^refs\/heads\//, '') }) : fail(DETACHED)
}

export async function checkIdentity(gitRunner: GitRunner, repository: string): Promise<Result<void>> {
  const git = gitRunner.at(repository)
  const found = await Promise.all(['AUTHOR', 'COMMITTER'].map((role) => ask(git, 'var', `GIT_${role}_IDENT`)))
  return found.every(Boolean) ? ok() : fail(NO_IDENTITY)
}

export function specsPath({ folder, specs }: SpecsLocation, repository: string): string {
  if (specs === undefined) return join(repository, 'specs')
  return isAbsolute(specs) || /^(~[\\/]|")/.test(specs) ? specs : join(folder, specs)
}

/** The batches of a repository. One that was deleted, and made anew at the same path, has none. */
export async function batchesIn(gitRunner: GitRunner, repository: string, batches: Batch[]): Promise<Batch[]> {
  const here = batches.filter((batch) => batch.repository === repository)
  const roots = new Set(here.map(({ root }) => root))
  for (const root of roots) if (!(await commitOf(gitRunner.at(repository), root))) roots.delete(root)
  return here.filter(({ root }) => roots.has(root))
}
