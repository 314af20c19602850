import { sizeOf } from '#core/changes/size.ts'
import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import type { Landing } from '#core/workstreams/view.ts'
import { type GitRunner, tipOf } from '../projects/git/git-runner.ts'
import { sampleOf, subjectsOf } from '../projects/git/log.ts'
import { changedFiles } from './diff.ts'
import { findSquashPoint, tryMergeSince, tryMerges } from './squashed.ts'
import { glanceAt } from './standing.ts'
import { isCheckout } from './worktree.ts'

/** What a merge would bring to the base. */
export async function previewLanding(gitRunner: GitRunner, batch: Batch, workstream: Workstream): Promise<Landing> {
  const git = gitRunner.at(batch.repository)
  const glance = isCheckout(workstream.worktree) ? await glanceAt(gitRunner, batch, workstream) : undefined
  const tip = glance?.tip ?? (await tipOf(git, workstream.branch))
  const base = await tipOf(git, batch.base)
  const point = await findSquashPoint(gitRunner, batch.repository, base, tip)
  const [commits, files, [trial]] = await Promise.all([
    subjectsOf(git, `${base}..${tip}`),
    changedFiles(gitRunner, batch, workstream, point),
    point
      ? tryMergeSince(gitRunner, batch.repository, base, point, tip)
      : tryMerges(gitRunner, batch.repository, [[base, tip]]),
  ])
  return {
    commits: sampleOf(commits),
    uncommitted: sampleOf(glance?.uncommitted ?? []),
    conflicts: sampleOf(trial?.conflicts ?? []),
    diff: sizeOf(files),
  }
}
