import { createHash } from 'node:crypto'
import { lstat } from 'node:fs/promises'
import { sizeOf } from '#core/changes/size.ts'
import { type Batch, isSingle, type Workstream } from '#core/workstreams/batch.ts'
import type { Standing } from '#core/workstreams/view.ts'
import { lineOf } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { onDisk } from '../projects/git/names.ts'
import { readStatus } from '../projects/git/status.ts'
import { baseTips, isInBase } from './absorbed.ts'
import { changedFiles } from './diff.ts'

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

export async function standingOf(gitRunner: GitRunner, batch: Batch, { tip, uncommitted }: Glance): Promise<Standing> {
  const range = `refs/heads/${batch.base}...${tip}`
  const counts = lineOf(await gitRunner.at(batch.repository)(['rev-list', '--left-right', '--count', range]))
  const [behind = 0, ahead = 0] = counts.split('\t').map(Number)
  return { ahead, behind, uncommitted: uncommitted.length }
}

/** What changes in the record of a workstream at rest, because of what was done to its worktree or its base elsewhere. */
export async function catchUpWithDisk(
  gitRunner: GitRunner,
  batch: Batch,
  workstream: Workstream,
  { tip, uncommitted }: Glance,
): Promise<Partial<Workstream>> {
  const { phase, start, landed, range } = workstream
  // A spec's own state decides what is built next, so only finished work can turn out to be merged.
  if (!isSingle(batch) && phase !== 'review' && phase !== 'merging') return {}
  const diff = sizeOf(await changedFiles(gitRunner, batch, { ...workstream, phase: 'open' }))
  const hadWork = landed || diff.files > 0 || Boolean(workstream.diff?.files)
  const isCommitted = uncommitted.length === 0 && tip !== start

  if (isCommitted && hadWork && (await isInBase(gitRunner, batch.repository, batch.base, tip))) {
    if (phase === 'merged') return {}
    const whole = start === undefined ? undefined : { from: start, to: tip }
    return { phase: 'merged', landed: true, halt: undefined, range: range ?? whole }
  }
  if (phase !== 'merged') return { diff }
  const hasNewWork = diff.files > 0 && (uncommitted.length > 0 || tip !== range?.to)
  return hasNewWork ? { phase: 'open', diff } : {}
}
