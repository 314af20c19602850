import { sizeOf } from '#core/changes/size.ts'
import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import type { Landing, Sample } from '#core/workstreams/view.ts'
import { type Git, lineOf } from '../projects/git/git.ts'
import { type GitRunner, tipOf } from '../projects/git/git-runner.ts'
import { tryMerges } from './absorbed.ts'
import { changedFiles } from './diff.ts'
import { glanceAt } from './standing.ts'
import { isCheckout } from './worktree.ts'

/** What a dialog has room for. */
const SAMPLE_SIZE = 20

export const sampleOf = (all: string[]): Sample => ({ first: all.slice(0, SAMPLE_SIZE), total: all.length })

/** The subjects of these commits, oldest first. */
export async function subjectsOf(git: Git, ...revisions: string[]): Promise<string[]> {
  const log = await git(['log', '--no-show-signature', '--no-merges', '--reverse', '--format=%s', ...revisions, '--'])
  return lineOf(log).split('\n').filter(Boolean)
}

/** What a merge would bring to the base. */
export async function previewLanding(gitRunner: GitRunner, batch: Batch, workstream: Workstream): Promise<Landing> {
  const git = gitRunner.at(batch.repository)
  const glance = isCheckout(workstream.worktree) ? await glanceAt(gitRunner, batch, workstream) : undefined
  const tip = glance?.tip ?? (await tipOf(git, workstream.branch))
  const base = await tipOf(git, batch.base)
  const [commits, files, [trial]] = await Promise.all([
    subjectsOf(git, `${base}..${tip}`),
    changedFiles(gitRunner, batch, workstream),
    tryMerges(gitRunner, batch.repository, [[base, tip]]),
  ])
  return {
    commits: sampleOf(commits),
    uncommitted: sampleOf(glance?.uncommitted ?? []),
    conflicts: sampleOf(trial?.conflicts ?? []),
    diff: sizeOf(files),
  }
}
