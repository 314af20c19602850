import { mkdir } from 'node:fs/promises'
import { resolve } from 'node:path'
import { ok, type Result } from '#core/result.ts'
import { titleFrom } from '#core/session/title.ts'
import { slugOf } from '#core/workstreams/names.ts'
import { describeProblem, type Spec } from '#core/workstreams/spec.ts'
import type { Addons } from '../agents/addons/addons.ts'
import { readCommands } from '../projects/commands.ts'
import { commitOf } from '../projects/git/git.ts'
import type { Store } from '../store/store.ts'
import type { Batches } from './batches.ts'
import { newBatch, newWorkstream } from './lay-out.ts'
import { checkPatterns } from './preparation.ts'
import { ensureWorktree } from './prepare.ts'
import type { WorktreeSession } from './service.ts'
import { checkIdentity, chooseBranch, findStartingPoint, findTop } from './starting-point.ts'
import type { StepNeeds } from './step.ts'

export interface SingleSessionNeeds extends StepNeeds {
  store: Store
  addons: Addons
}

/** Starts a session in a worktree of its own, as a batch of one workstream that has no spec. */
export async function startSession(
  needs: SingleSessionNeeds,
  batches: Batches,
  request: WorktreeSession,
): Promise<Result<{ batch: string; session: string }>> {
  const { catalog, sessions, projects, pullRequests, paths, store, addons, gitRunner } = needs
  const { folder, agent, mode = 'ask', model = null, effort, prompt = '', images, base } = request
  if (!catalog.adapterOf(agent)) await addons.catchUp()
  const adapter = catalog.require(agent)
  if (!adapter.ok) return adapter
  const top = await findTop(gitRunner, folder, paths.home)
  if (!top.ok) return top
  const checkedOut = request.pullRequest && (await pullRequests.checkOut(top.value.repository, request.pullRequest))
  if (checkedOut && !checkedOut.ok) return checkedOut
  const incoming = checkedOut?.value.request
  const hasItsBase = incoming && (await commitOf(gitRunner.at(top.value.repository), `refs/heads/${incoming.base}`))
  const start = await findStartingPoint(gitRunner, folder, paths.home, hasItsBase ? incoming.base : base)
  if (!start.ok) return start
  const identity = await checkIdentity(gitRunner, start.value.repository)
  if (!identity.ok) return identity

  const git = gitRunner.at(start.value.repository)
  const task = titleFrom(incoming?.title ?? prompt)
  const existing = incoming?.branch ?? request.existing
  const branch = await chooseBranch(git, { ...request, existing, base: start.value.base, title: task })
  if (!branch.ok) return branch

  const { warnings } = await checkPatterns(git, (await readCommands(git)).copy)
  const batch = await newBatch(needs, start.value, { agent, mode, atOnce: 1, review: false })
  const title = task || branch.value
  const spec: Spec = { id: slugOf(branch.value), file: '', title, body: '', requiredCapabilities: [], dependsOn: [] }
  const madeBranch = existing === undefined || checkedOut?.value.isNewBranch ? branch.value : undefined
  const skipsSetup = incoming?.isStranger && !request.pullRequest?.consent?.setup
  const first = { ...newWorkstream(batch, spec), branch: branch.value, madeBranch, skipsSetup }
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

  pullRequests.followed.set(first.worktree, incoming)
  const session = sessions.adopt({
    id: first.session,
    agent,
    folder: own,
    mode,
    model,
    effort,
    title: incoming ? task : '',
  })
  projects.update(session.view().project.folder, { listed: true })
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
  if (prompt.trim() || images?.length) session.submit(prompt, images)
  else session.wake()
  await recorded
  return ok({ batch: batch.id, session: first.session })
}
