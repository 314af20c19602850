import { createHash } from 'node:crypto'
import { lstat } from 'node:fs/promises'
import { sizeOf } from '#core/changes/size.ts'
import type { PullRequest } from '#core/forge/pull-request.ts'
import { type Batch, isSingle, type Workstream } from '#core/workstreams/batch.ts'
import type { Standing } from '#core/workstreams/view.ts'
import { listRemotes } from '../projects/forge/remotes.ts'
import { commitOf, type Git, lineOf } from '../projects/git/git.ts'
import { type GitRunner, isAncestor } from '../projects/git/git-runner.ts'
import { onDisk } from '../projects/git/names.ts'
import { readStatus } from '../projects/git/status.ts'
import { baseTips, isMerged, type MergedNeeds } from './absorbed.ts'
import { changedFiles } from './diff.ts'
import { findSquashPoint } from './squashed.ts'

/** Beyond these, an edit to a file that had changes already is noticed only with the next other change. */
const MAX_STAMPED_FILES = 2000

/** A worktree at one moment, as far as a few quick git commands tell. */
export interface Glance {
  tip: string
  /** Without the files that were copied in, or that the user left out of a commit. */
  uncommitted: string[]
  /** Differs when the branch, the base or an uncommitted file does. */
  digest: string
}

export async function glanceAt(gitRunner: GitRunner, { base }: Batch, workstream: Workstream): Promise<Glance> {
  const { worktree, copied, unticked = [] } = workstream
  const git = gitRunner.at(worktree)
  const [tip, bases, status] = await Promise.all([
    git(['rev-parse', 'HEAD']).then(lineOf),
    baseTips(git, base),
    readStatus({ git }, { gitlinks: true }),
  ])
  const stamps = await Promise.all(
    status.slice(0, MAX_STAMPED_FILES).map(async ({ path }) => {
      const found = await lstat(onDisk(worktree, path)).catch(() => undefined)
      return [found?.size, found?.mtimeMs]
    }),
  )
  const leftOut = new Set([...copied, ...unticked])
  return {
    tip,
    uncommitted: status.map(({ path }) => path).filter((path) => !leftOut.has(path)),
    digest: createHash('sha1')
      .update(JSON.stringify([tip, bases, status, stamps]))
      .digest('hex'),
  }
}

/** The forge can lag behind a push, and can have commits that were never fetched, so git's own record counts too. */
async function isUnpushed(git: Git, tip: string, request: PullRequest | undefined): Promise<boolean> {
  if (request?.state !== 'open') return false
  return !(await isAncestor(git, tip, request.head)) && !(await isAncestor(git, tip, `${request.branch}@{upstream}`))
}

export async function standingOf(
  gitRunner: GitRunner,
  batch: Batch,
  { tip, uncommitted }: Glance,
  request?: PullRequest,
): Promise<Standing> {
  const git = gitRunner.at(batch.repository)
  // Update takes a pull request's base from its remote, so that is what it can be behind.
  const onRemote = request?.state === 'open' && (await commitOf(git, `refs/remotes/${request.remote}/${request.base}`))
  const range = `${onRemote || `refs/heads/${batch.base}`}...${tip}`
  const counts = lineOf(await git(['rev-list', '--left-right', '--count', range]))
  const [behind = 0, ahead = 0] = counts.split('\t').map(Number)
  const hasRemote = (await listRemotes(git)).length > 0
  return { ahead, behind, uncommitted: uncommitted.length, hasRemote, isUnpushed: await isUnpushed(git, tip, request) }
}

/** What changes in the record of a workstream at rest, because of what was done to its worktree or its base elsewhere. */
export async function catchUpWithDisk(
  needs: MergedNeeds,
  batch: Batch,
  workstream: Workstream,
  { tip, uncommitted }: Glance,
): Promise<Partial<Workstream>> {
  const { gitRunner } = needs
  const { phase, start, landed, range } = workstream
  // A spec's own state decides what is built next, so only finished work can turn out to be merged.
  if (!isSingle(batch) && phase !== 'review' && phase !== 'merging' && phase !== 'published') return {}
  const base = landed ? await commitOf(gitRunner.at(batch.repository), `refs/heads/${batch.base}`) : undefined
  const point = base && (await findSquashPoint(gitRunner, batch.repository, base, tip))
  const diff = sizeOf(await changedFiles(gitRunner, batch, { ...workstream, phase: 'open' }, point))
  const hadWork = landed || diff.files > 0 || Boolean(workstream.diff?.files)
  const isCommitted = uncommitted.length === 0 && tip !== start

  if (isCommitted && hadWork && (await isMerged(needs, batch, workstream, tip))) {
    if (phase === 'merged') return {}
    const whole = start === undefined ? undefined : { from: start, to: tip }
    return { phase: 'merged', landed: true, halt: undefined, range: range ?? whole }
  }
  if (phase !== 'merged') return { diff }
  const hasNewWork = diff.files > 0 && (uncommitted.length > 0 || tip !== range?.to)
  return hasNewWork ? { phase: 'open', diff } : {}
}
