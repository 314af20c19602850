import { fieldsOf, lineOf } from '../../projects/git/git.ts'
import type { Repository } from '../../projects/git/repository.ts'
import { takeSnapshot } from '../../projects/git/snapshot.ts'

/** With a fixed author and time, the same files give the same commit, whose comparisons are remembered. */
const TIMELESS = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Signalbox'],
    [`GIT_${role}_EMAIL`, 'signalbox@localhost'],
    [`GIT_${role}_DATE`, '@0 +0000'],
  ]),
)

/** A branch with more commits of its own than these is no piece of work but a long-lived line. */
const MAX_OWN_COMMITS = 1000

/** Where a folder stands among the working trees of its repository. */
export interface Checkout {
  top: string
  /** The way from the top to the folder: empty, or ending in a slash. */
  prefix: string
  /** The git folder that all checkouts of one repository share. */
  common: string
  /** It was made by `git worktree add`. */
  linked: boolean
}

/** A checkout's files at one moment. */
export interface Work {
  /** Missing before the first commit. */
  head?: string
  /** `head`, or a commit on top of it that no ref names and that holds the uncommitted work. */
  commit?: string
  uncommitted: Set<string>
}

export async function locateCheckout({ git, prefix }: Repository): Promise<Checkout> {
  const asked = ['--path-format=absolute', '--show-toplevel', '--git-common-dir', '--git-dir']
  const [top = '', common = '', own] = lineOf(await git(['rev-parse', ...asked])).split('\n')
  return { top, prefix, common, linked: own !== common }
}

/** Missing on a detached HEAD. */
export const branchOf = ({ git }: Repository): Promise<string | undefined> =>
  git(['symbolic-ref', '--quiet', '--short', 'HEAD']).then(lineOf, () => undefined)

/** The repository must be open at its top, and come from `writingTo`. */
export async function readWork(repository: Repository): Promise<Work> {
  const { git } = repository
  const head = await git(['rev-parse', '--quiet', '--verify', 'HEAD']).then(lineOf, () => undefined)
  const { tree, uncommitted } = await takeSnapshot(repository)
  if (head === undefined || uncommitted.size === 0) return { head, commit: head, uncommitted }
  const made = await git(['commit-tree', '--no-gpg-sign', '-p', head, '-m', 'Uncommitted work', tree], {
    env: TIMELESS,
  })
  return { head, commit: lineOf(made), uncommitted }
}

/** The files that were committed on the branch itself: not those it began with or merged in. Missing if git kept no log of it. */
export async function committedOnBranch(repository: Repository): Promise<string[] | undefined> {
  const { git } = repository
  const branch = await branchOf(repository)
  const history = branch && lineOf(await git(['rev-list', '--walk-reflogs', `refs/heads/${branch}`, '--']))
  const start = history?.split('\n').at(-1)
  if (!start) return undefined
  const own = ['--first-parent', '--no-merges', `--max-count=${MAX_OWN_COMMITS}`, `${start}..HEAD`, '--']
  const input = await git(['rev-list', ...own])
  return fieldsOf(
    await git(['diff-tree', '--stdin', '--no-commit-id', '-r', '-z', '--name-only', '--no-renames'], { input }),
  )
}
