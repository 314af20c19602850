import { mkdir } from 'node:fs/promises'
import { resolve } from 'node:path'
import { ok, type Result } from '#core/result.ts'
import { TITLE_CHARS } from '#core/session/session.ts'
import { oneLine } from '#core/text.ts'
import { slugOf } from '#core/workstreams/names.ts'
import { describeProblem, type Spec } from '#core/workstreams/spec.ts'
import type { Batches } from './batches.ts'
import { newBatch, newWorkstream } from './lay-out.ts'
import { checkIdentity, checkNewBranch, findPlace } from './place.ts'
import { checkPatterns, readPreparation } from './preparation.ts'
import { ensureWorktree } from './prepare.ts'
import type { WorktreeSession } from './service.ts'
import type { Yard } from './step.ts'

/** Starts a session in a worktree of its own, as a batch of one workstream that has no spec. */
export async function startSession(
  yard: Yard,
  batches: Batches,
  { folder, agent, mode = 'ask', prompt = '', branch, base, trust }: WorktreeSession,
): Promise<Result<{ batch: string; session: string }>> {
  const { catalog, sessions, paths, store, addons } = yard.services
  if (!catalog.adapterOf(agent)) await addons.catchUp()
  const adapter = catalog.require(agent)
  if (!adapter.ok) return adapter
  const place = await findPlace(yard.gits, folder, paths.home, base)
  if (!place.ok) return place
  const identity = await checkIdentity(yard.gits, place.value.repository)
  if (!identity.ok) return identity

  const git = yard.gits.at(place.value.repository)
  const named = branch === undefined ? ok() : await checkNewBranch(git, branch)
  if (!named.ok) return named
  if (trust) await yard.services.trust.grant(resolve(place.value.repository, place.value.prefix), [agent])

  const { warnings } = await checkPatterns(git, (await readPreparation(git)).copy)
  const batch = await newBatch(yard, place.value, { agent, mode, atOnce: 1, review: false })
  const title = oneLine(prompt, TITLE_CHARS) || 'Session'
  const spec: Spec = { id: slugOf(title), file: '', title, body: '', requiredCapabilities: [], dependsOn: [] }
  const first = newWorkstream(batch, spec)
  if (branch !== undefined) first.branch = branch
  const runner = batches.add({ ...batch, workstreams: [first] })
  await store.settled()
  const workstream = () => runner.find(spec.id) ?? first
  await ensureWorktree({
    ...yard,
    batch: runner.batch,
    workstream,
    save: (changes) => runner.save(spec.id, changes),
  }).catch(async (error) => {
    await batches.forget(runner)
    throw error
  })
  const own = resolve(first.worktree, place.value.prefix)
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
