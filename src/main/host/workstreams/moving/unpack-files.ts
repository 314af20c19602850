import { messageOf } from '#core/result.ts'
import { listBranches } from '../../projects/branches.ts'
import { deleteBranchUnlessInUse } from '../../projects/git/delete-branch.ts'
import { ask, commitOf, fieldsOf, type Git, lineOf } from '../../projects/git/git.ts'
import { isAncestor } from '../../projects/git/git-runner.ts'
import { chooseBranch } from '../starting-point.ts'
import { nameFiles } from '../worktree.ts'
import { departuresOf } from './pack-files.ts'

/** Takes in a pack, if git finds each object sound and none missing. Gives the commit that was HEAD. */
export async function takeObjects(git: Git, objects: Buffer, snapshot: string): Promise<string> {
  try {
    await git(['index-pack', '--stdin', '--fix-thin', '--strict'], { input: objects })
    await git(['rev-list', '--objects', '--quiet', snapshot, '--not', '--all'])
    return lineOf(await git(['rev-parse', '--verify', `${snapshot}~2^{commit}`]))
  } catch (error) {
    throw new Error(`Git would not take the task’s commits. ${messageOf(error)}`)
  }
}

export interface PlacedBranch {
  name: string
  isNew: boolean
  undo(): Promise<unknown>
}

interface Wanted {
  branch?: string
  base: string
  title: string
  isTrusted: boolean
}

/** Another host may advance only a branch that a task has left from here, and not `main` by naming it. */
async function canAdvance(git: Git, branch: string, head: string, { base, isTrusted }: Wanted): Promise<boolean> {
  const found = (await listBranches(git)).find(({ name }) => name === branch)
  if (!found || found.checkedOutIn || branch === base) return false
  const hasLeft = await ask(git, 'for-each-ref', '--count=1', `${departuresOf(branch)}/*`)
  return (isTrusted || Boolean(hasLeft)) && isAncestor(git, `refs/heads/${branch}`, head)
}

/** Puts a branch at `head`: the task's own if that loses nothing, and otherwise a new one. */
export async function placeBranch(git: Git, head: string, wanted: Wanted): Promise<PlacedBranch> {
  const { branch, base, title } = wanted
  if (branch !== undefined && (await canAdvance(git, branch, head, wanted))) {
    const ref = `refs/heads/${branch}`
    const before = (await commitOf(git, ref)) ?? ''
    await git(['update-ref', ref, head, before])
    return { name: branch, isNew: false, undo: () => ask(git, 'update-ref', ref, before, head) }
  }
  // A branch such as `origin/main` or `v1.0` would stand in for the ref that has this short name.
  const isFree = branch !== undefined && !(await commitOf(git, branch.replace(/^-+/, '')))
  const same = isFree ? await chooseBranch(git, { branch, base, title }) : undefined
  const chosen = same?.ok ? same : await chooseBranch(git, { base, title: branch ?? title })
  if (!chosen.ok) throw new Error(chosen.error)
  const ref = `refs/heads/${chosen.value}`
  await git(['update-ref', ref, head, ''])
  return { name: chosen.value, isNew: true, undo: () => ask(git, 'update-ref', '-d', ref, head) }
}

/**
 * Makes the branch that a task is to be merged into, which a fresh clone lacks: from a remote's of that name, or else
 * where the task parted from it. Gives how to take that back.
 */
export async function ensureBase(git: Git, base: string, point: string | undefined): Promise<() => Promise<unknown>> {
  const isFree =
    !(await commitOf(git, base.replace(/^-+/, ''))) &&
    (await chooseBranch(git, { branch: base, base: '', title: '' })).ok
  const remote = await ask(git, 'for-each-ref', '--count=1', '--format=%(refname)', `refs/remotes/*/${base}`)
  const start = remote || point
  const isMade = isFree && start !== undefined && (await ask(git, 'branch', '--quiet', '--', base, start)) !== undefined
  return async () => isMade && deleteBranchUnlessInUse(git, base)
}

/** Makes the files and the index of a new worktree what they were. */
export async function fillWorktree(git: Git, snapshot: string): Promise<void> {
  await git(['read-tree', '-u', '--reset', snapshot])
  const differing = fieldsOf(await git(['diff', '-z', '--name-only', '--no-ext-diff', '--ignore-submodules']))
  // Names that differ only in case, for one, are one file on some systems.
  if (differing.length > 0) throw new Error(`These files cannot be as they were on this host: ${nameFiles(differing)}.`)
  await git(['read-tree', '--reset', `${snapshot}~1`])
}
