import { messageOf } from '#core/result.ts'
import type { Batch } from '#core/workstreams/batch.ts'
import { ask, fieldsOf, type Git, lineOf } from '../projects/git/git.ts'
import { type GitRunner, isAncestor, literal, tipOf } from '../projects/git/git-runner.ts'
import { foldersAbove } from '../projects/git/names.ts'
import { findObstacle } from '../projects/git/obstacles.ts'
import { readStatus, type StatusEntry } from '../projects/git/status.ts'
import { changesBetween, GITLINK } from '../projects/git/trees.ts'
import { followGitlinks } from './submodules.ts'
import { nameFiles } from './worktree.ts'

export type Publication = { outcome: 'published' } | { outcome: 'overtaken' } | { outcome: 'blocked'; why: string }

/** Whatever the user's configuration says, git neither stashes their work nor writes over an ignored file. */
const FAST_FORWARD = ['merge', '--quiet', '--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore']
/** Unlike `update-ref`, this refuses a step back, and a branch that is being rebased. */
const MOVE_BRANCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '.']

/** The user's uncommitted files, ignored ones too, that lie where the merge changes something. */
async function inTheWay(git: Git, from: string, to: string): Promise<StatusEntry[]> {
  const changed = new Set(fieldsOf(await git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to])))
  const folders = new Set([...changed].flatMap(foldersAbove))
  const uncommitted = await readStatus({ git }, { ignored: true })
  return uncommitted.filter(
    ({ path }) => folders.has(path) || [path, ...foldersAbove(path)].some((each) => changed.has(each)),
  )
}

/** What is on the disk where the merge adds a file. In a sparse checkout, git would write over it. */
async function untrackedInTheWay(git: Git, checkout: string, from: string, to: string): Promise<string | undefined> {
  const files = (await changesBetween(git, to, from))
    .filter(({ before }) => before?.mode !== GITLINK)
    .map(({ path, before, after }) => ({ path, before: before?.id ?? null, after: after?.id ?? null }))
  return findObstacle(checkout, files)
}

/** The files that are not committed, and that a change from one commit to another would overwrite. */
export async function filesInTheWay(git: Git, checkout: string, from: string, to: string): Promise<string[]> {
  const [obstacles, untracked] = await Promise.all([
    inTheWay(git, from, to),
    untrackedInTheWay(git, checkout, from, to),
  ])
  const paths = obstacles.map(({ path }) => path)
  // A file that both sides have added is a conflict, and git keeps both.
  const isTracked = untracked !== undefined && Boolean(await ask(git, 'ls-files', '--', literal(untracked)))
  return untracked === undefined || isTracked ? paths : [...new Set([...paths, untracked])]
}

/** Moves a checkout forward from one commit to another. Throws if that would touch anything that is not committed. */
export async function moveCheckout(git: Git, checkout: string, from: string, to: string): Promise<void> {
  const [obstacles, untracked] = await Promise.all([
    inTheWay(git, from, to),
    untrackedInTheWay(git, checkout, from, to),
  ])
  const files = nameFiles([...new Set([...obstacles.map(({ path }) => path), ...(untracked ? [untracked] : [])])])
  const refusal = new Error(
    `Your uncommitted work on ${files} in ${checkout} is in the way. Commit it or put it aside.`,
  )
  // Git would bring a deleted file back without a word. It judges the rest itself, at the moment that it writes.
  if (untracked || obstacles.some(({ code }) => code.endsWith('D'))) throw refusal
  await git([...FAST_FORWARD, '--no-verify-signatures', to]).catch((error) => {
    throw obstacles.length > 0 ? refusal : error
  })
}

/** Moves the base branch forward from one commit to another, with the checkout that has it, if one does. */
export async function publish(
  gitRunner: GitRunner,
  { repository, base }: Batch,
  from: string,
  to: string,
): Promise<Publication> {
  const git = gitRunner.at(repository)
  const ref = `refs/heads/${base}`
  const checkout = lineOf(await git(['for-each-ref', '--format=%(worktreepath)', ref]))
  if ((await tipOf(git, base)) !== from) return { outcome: 'overtaken' }
  try {
    if (checkout) await moveCheckout(gitRunner.at(checkout), checkout, from, to)
    else await git([...MOVE_BRANCH, `${to}:${ref}`])
  } catch (error) {
    if ((await tipOf(git, base)) === from) return { outcome: 'blocked', why: messageOf(error) }
  }
  // The branch itself is the proof: the user may have committed or switched in that very moment.
  if (!(await isAncestor(git, to, ref))) return { outcome: 'overtaken' }
  if (checkout) await followGitlinks(gitRunner, checkout, from, to)
  return { outcome: 'published' }
}
