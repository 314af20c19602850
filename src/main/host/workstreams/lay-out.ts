import { randomBytes } from 'node:crypto'
import { mkdir, realpath } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { advance, type Batch, revise, takeCheck, type Workstream } from '#core/workstreams/batch.ts'
import { freeSlug, slugOf } from '#core/workstreams/names.ts'
import type { Spec } from '#core/workstreams/spec.ts'
import type { RunOptions } from '#core/workstreams/view.ts'
import type { Paths } from '../../system/paths.ts'
import { lineOf } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { newSessionId } from '../sessions/sessions.ts'

/** In the data folder, which no reboot empties. It holds a folder for each batch, and that its worktrees. */
export async function worktreesFolder(paths: Paths): Promise<string> {
  const all = join(paths.data, 'worktrees')
  await mkdir(all, { recursive: true })
  return realpath(all)
}

/** A batch with no workstreams yet. */
export async function newBatch(
  { gitRunner, paths }: { gitRunner: GitRunner; paths: Paths },
  { repository, base, specsFolder }: Pick<Batch, 'repository' | 'base' | 'specsFolder'>,
  options: RunOptions,
): Promise<Batch> {
  const id = randomBytes(4).toString('hex')
  const root = lineOf(
    await gitRunner.at(repository)(['rev-list', '--max-parents=0', '--first-parent', `refs/heads/${base}`, '--']),
  )
  const folder = join(await worktreesFolder(paths), `${slugOf(basename(repository))}-${id}`)
  return { id, repository, root, specsFolder, base, folder, options, createdAt: Date.now(), workstreams: [] }
}

export function newWorkstream(batch: Batch, spec: Spec, others: Workstream[] = []): Workstream {
  const slug = freeSlug(
    spec.id,
    others.map(({ worktree }) => basename(worktree)),
  )
  return {
    spec,
    agent: spec.adapter ?? batch.options.agent,
    phase: 'queued',
    branch: `signalbox/${slug}-${batch.id}`,
    worktree: join(batch.folder, slug),
    checkout: 'none',
    copied: [],
    session: newSessionId(),
    sideSessions: [],
    repairs: 0,
  }
}

/** Another agent cannot go on with a conversation, so it gets a session of its own in the same worktree. */
function handTo(workstream: Workstream, agent: string): Workstream {
  if (workstream.landed || workstream.agent === agent) return workstream
  const sideSessions = [...workstream.sideSessions, workstream.session]
  return { ...workstream, agent, session: newSessionId(), sideSessions }
}

/** The batch with the specs as they are now, and all that is not merged taken up again. What is under way goes on. */
export function withSpecs(batch: Batch, specs: Spec[], isActive: (id: string) => boolean): Batch {
  const known = [...batch.workstreams]
  const current = specs.map((spec) => {
    const old = batch.workstreams.find((each) => each.spec.id === spec.id)
    if (!old) {
      const added = newWorkstream(batch, spec, known)
      known.push(added)
      return added
    }
    if (isActive(spec.id)) return takeCheck(old, spec)
    const revised = handTo(revise(old, spec), spec.adapter ?? batch.options.agent)
    return advance(revised, { type: 'retried' }, batch, Date.now())
  })
  const dropped = batch.workstreams
    .filter((each) => each.phase !== 'queued' && !specs.some(({ id }) => id === each.spec.id))
    .map((each) => (isActive(each.spec.id) ? each : { ...each, retired: true }))
  return { ...batch, workstreams: [...current, ...dropped] }
}
