import { mkdir } from 'node:fs/promises'
import { resolve } from 'node:path'
import { ok, type Result } from '#core/result.ts'
import { TITLE_CHARS } from '#core/session/session.ts'
import { oneLine } from '#core/text.ts'
import { slugOf } from '#core/workstreams/names.ts'
import { describeProblem, type Spec } from '#core/workstreams/spec.ts'
import type { Addons } from '../agents/addons/addons.ts'
import type { Store } from '../store/store.ts'
import type { Batches } from './batches.ts'
import { newBatch, newWorkstream } from './lay-out.ts'
import { checkPatterns, readPreparation } from './preparation.ts'
import { ensureWorktree } from './prepare.ts'
import type { WorktreeSession } from './service.ts'
import { checkIdentity, checkNewBranch, findStartingPoint } from './starting-point.ts'
import type { StepNeeds } from './step.ts'

export interface SingleSessionNeeds extends StepNeeds {
  store: Store
  addons: Addons
}

/** Starts a session in a worktree of its own, as a batch of one workstream that has no spec. */
export async function startSession(
  needs: SingleSessionNeeds,
  batches: Batches,
  { folder, agent, mode = 'ask', prompt = '', branch, base }: WorktreeSession,
): Promise<Result<{ batch: string; session: string }>> {
  const { catalog, sessions, paths, store, addons, gitRunner } = needs
  if (!catalog.adapterOf(agent)) await addons.catchUp()
  const adapter = catalog.require(agent)
  if (!adapter.ok) return adapter
  const start = await findStartingPoint(gitRunner, folder, paths.home, base)
  if (!start.ok) return start
  const identity = await checkIdentity(gitRunner, start.value.repository)
  if (!identity.ok) return identity

  const git = gitRunner.at(start.value.repository)
  const named = branch === undefined ? ok() : await checkNewBranch(git, branch)
  if (!named.ok) return named

  const { warnings } = await checkPatterns(git, (await readPreparation(git)).copy)
  const batch = await newBatch(needs, start.value, { agent, mode, atOnce: 1, review: false })
  const title = oneLine(prompt, TITLE_CHARS) || 'Session'
  const spec: Spec = { id: slugOf(title), file: '', title, body: '', requiredCapabilities: [], dependsOn: [] }
  const first = newWorkstream(batch, spec)
  if (branch !== undefined) first.branch = branch
  const runner = batches.add({ ...batch, workstreams: [first] })
  await store.settled()
  const workstream = () => runner.find(spec.id) ?? first
  await ensureWorktree({
    ...needs,
    batch: runner.batch,
    workstream,
    save: (changes) => runner.save(spec.id, changes),
  }).catch(async (error) => {
    await batches.forget(runner)
    throw error
  })
  const own = resolve(first.worktree, start.value.prefix)
  await mkdir(own, { recursive: true })

  const session = sessions.adopt({ id: first.session, agent, folder: own, mode })
  for (const warning of warnings)
    void session.note({ type: 'notice', level: 'warning', text: describeProblem(warning) })
  const recorded = runner.update(runner.batch())
  // The agent starts after the set-up. If that fails, the prompt waits in the queue.
  if (session.kind === 'conversation') {
    const prepared = runner.phaseEnd(spec.id).then(() => {
      if (workstream().halt) session.stop()
    })
    session.holdUntil(prepared)
  }
  if (prompt.trim()) session.submit(prompt)
  else session.wake()
  await recorded
  return ok({ batch: batch.id, session: first.session })
}
