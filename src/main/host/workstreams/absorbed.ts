import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import { UNASKED } from '../projects/forge/credentials.ts'
import type { PullRequests } from '../projects/forge/pull-requests.ts'
import { fetchRef } from '../projects/forge/push.ts'
import { ask, commitOf, fieldsOf, type Git, lineOf } from '../projects/git/git.ts'
import { type GitRunner, isAncestor, literal } from '../projects/git/git-runner.ts'
import { withScratchObjects } from '../projects/git/object-folders.ts'

/** The base's commits that are tried, of those that touch the branch's files. Each is one merge in memory. */
const MAX_CANDIDATES = 50
/** Enough to find those commits, and few enough for a command line. */
const MAX_PATHS = 100

interface TrialMerge {
  tree: string
  conflicts: string[]
}

/** Merges each pair of commits in memory. Gives nothing with a git before 2.39, which cannot. */
export async function tryMerges(gitRunner: GitRunner, top: string, pairs: string[][]): Promise<TrialMerge[]> {
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('')
  const output = await withScratchObjects(await gitRunner.open(top), [], ({ git }) =>
    git(['merge-tree', '--write-tree', '--stdin', '--name-only', '--no-messages'], { input }).catch(() => undefined),
  )
  if (!output) return []
  // Each answer is a status, a tree and the files that conflict, and ends with an empty field.
  const answers = fieldsOf(output).join('\0').split('\0\0')
  return answers.map((answer) => {
    const [, tree = '', ...conflicts] = answer.split('\0').filter(Boolean)
    return { tree, conflicts }
  })
}

async function changedPaths(git: Git, from: string, to: string): Promise<string[]> {
  return fieldsOf(await git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]))
}

/**
 * Whether a base has had all of a branch's changes under other commits, as after a squash or a rebase: merging the
 * branch into one of the base's commits changes nothing. Patch ids would be quicker, but they ignore indentation.
 */
async function isAbsorbedBy(gitRunner: GitRunner, top: string, base: string, tip: string): Promise<boolean> {
  const git = gitRunner.at(top)
  const from = await ask(git, 'merge-base', base, tip)
  if (!from || from === base) return false
  const paths = (await changedPaths(git, from, tip)).slice(0, MAX_PATHS)
  if (paths.length === 0) return false
  const log = [
    'rev-list',
    '--first-parent',
    '--reverse',
    '--format=%T',
    `${from}..${base}`,
    '--',
    ...paths.map(literal),
  ]
  const touching = [...lineOf(await git(log)).matchAll(/^commit (\w+)\n(\w+)/gm)].slice(0, MAX_CANDIDATES)
  if (touching.length === 0) return false
  const candidates = touching.map(([, commit = '', tree]) => ({ commit, tree }))
  candidates.push({ commit: base, tree: lineOf(await git(['rev-parse', `${base}^{tree}`])) })
  const pairs = candidates.map(({ commit }) => [commit, tip])
  const merges = await tryMerges(gitRunner, top, pairs)
  return merges.some(({ tree, conflicts }, index) => conflicts.length === 0 && tree === candidates[index]?.tree)
}

/** The tips of a base branch and of its upstream, where a pull request lands first. */
export async function baseTips(git: Git, base: string): Promise<string[]> {
  const tips = await Promise.all([commitOf(git, `refs/heads/${base}`), commitOf(git, `${base}@{upstream}`)])
  return [...new Set(tips.filter((tip) => tip !== undefined))]
}

/** Whether a commit's work is in a base branch or its upstream: merged, squashed or rebased into it. */
export async function isInBase(gitRunner: GitRunner, top: string, base: string, tip: string): Promise<boolean> {
  const git = gitRunner.at(top)
  for (const baseTip of await baseTips(git, base)) {
    if (await isAncestor(git, tip, baseTip)) return true
    if (await isAbsorbedBy(gitRunner, top, baseTip, tip)) return true
  }
  return false
}

export interface MergedNeeds {
  gitRunner: GitRunner
  pullRequests: PullRequests
}

/** As `isInBase`. The forge's word that a request was merged counts too, for the commits that the request had. */
export async function isMerged(
  { gitRunner, pullRequests }: MergedNeeds,
  batch: Batch,
  { worktree }: Workstream,
  tip: string,
): Promise<boolean> {
  const git = gitRunner.at(batch.repository)
  const request = pullRequests.followed.get(worktree)
  if (request?.state === 'merged') {
    const { head, remote, number } = request
    // Someone else may have pushed its last commit.
    const isKnown = (await commitOf(git, head)) !== undefined
    if (!isKnown) await fetchRef(git, UNASKED, remote, pullRequests.forge.headRef(number)).catch(() => {})
    if (await isAncestor(git, tip, head)) return true
  }
  return isInBase(gitRunner, batch.repository, batch.base, tip)
}

/** Whether a commit's files are just those of the newest commit that it shares with the base, as after a squash. */
export async function bringsNothing(git: Git, base: string, tip: string): Promise<boolean> {
  const from = await ask(git, 'merge-base', `refs/heads/${base}`, tip)
  return from !== undefined && (await changedPaths(git, from, tip)).length === 0
}
