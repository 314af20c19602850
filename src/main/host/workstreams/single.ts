import { mkdir, rmdir } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Mode } from '#core/policy/request.ts'
import { ok, type Result } from '#core/result.ts'
import type { Attempt } from '#core/session/attempt.ts'
import { titleFrom } from '#core/session/title.ts'
import type { Workstream } from '#core/workstreams/batch.ts'
import { slugOf } from '#core/workstreams/names.ts'
import { describeProblem, type Spec } from '#core/workstreams/spec.ts'
import type { Addons } from '../agents/addons/addons.ts'
import { readCommands } from '../projects/commands.ts'
import { ask, commitOf } from '../projects/git/git.ts'
import type { Session } from '../sessions/session.ts'
import type { Store } from '../store/store.ts'
import type { BatchRunner } from './batch-runner.ts'
import type { Batches } from './batches.ts'
import { newBatch, newWorkstream } from './lay-out.ts'
import { checkPatterns } from './preparation.ts'
import { ensureWorktree } from './prepare.ts'
import type { WorktreeSession } from './service.ts'
import { checkIdentity, chooseBranch, findStartingPoint, findTop, type StartingPoint } from './starting-point.ts'
import type { StepNeeds } from './step.ts'

export interface SingleSessionNeeds extends StepNeeds {
  store: Store
  addons: Addons
}

/** A batch of one workstream that has no spec. */
interface Single {
  runner: BatchRunner
  /** As it was when it was added. */
  workstream: Workstream
}

/** Undoes `addSingle`, as far as that came, before anything has run in the worktree. The branch stays. */
export async function takeBackSingle(
  { gitRunner }: StepNeeds,
  batches: Batches,
  { runner, workstream }: Single,
): Promise<void> {
  const { repository, folder } = runner.batch()
  await ask(gitRunner.at(repository), 'worktree', 'remove', '--force', workstream.worktree)
  await batches.forget(runner)
  await rmdir(folder).catch(() => {})
}

/** Stores such a batch, and makes its worktree. Nothing starts yet. */
export async function addSingle(
  needs: SingleSessionNeeds,
  batches: Batches,
  start: StartingPoint,
  { agent, mode, title }: { agent: string; mode: Mode; title: string },
  own: Pick<Workstream, 'branch' | 'madeBranch' | 'skipsSetup'>,
): Promise<Single> {
  const batch = await newBatch(needs, start, { agent, mode, atOnce: 1, review: false })
  const id = slugOf(own.branch)
  const spec: Spec = { id, file: '', title: title || own.branch, body: '', requiredCapabilities: [], dependsOn: [] }
  const workstream = { ...newWorkstream(batch, spec), ...own }
  const runner = batches.add({ ...batch, workstreams: [workstream] })
  await needs.store.settled()
  await ensureWorktree({
    ...needs,
    batch: runner.batch,
    workstream: () => runner.find(id) ?? workstream,
    save: (changes) => runner.save(id, changes),
  }).catch(async (error) => {
    await takeBackSingle(needs, batches, { runner, workstream })
    throw error
  })
  return { runner, workstream }
}

/** Begins the set-up, after which the agent starts. If that fails, a prompt waits in the queue. Resolves once recorded. */
export function holdForSetUp({ runner, workstream: { spec } }: Single, session: Session): Promise<void> {
  const recorded = runner.update(runner.batch())
  if (session.kind === 'conversation') {
    const prepared = runner.phaseEnd(spec.id).then(() => {
      if (runner.find(spec.id)?.halt) session.stop()
    })
    session.holdUntil(prepared)
  }
  return recorded
}

/** A worktree that is made, and waits for its session. */
export interface PreparedSession extends Single {
  /** Starts the set-up and then the agent. Resolves once that is recorded. */
  begin(attempt?: Attempt): Promise<void>
}

export async function prepareSession(
  needs: SingleSessionNeeds,
  batches: Batches,
  request: WorktreeSession,
): Promise<Result<PreparedSession>> {
  const { catalog, sessions, projects, pullRequests, paths, addons, gitRunner } = needs
  const { folder, agent, mode = 'ask', model = null, effort, prompt = '', images, base } = request
  if (!catalog.adapterOf(agent)) await addons.catchUp()
  const adapter = catalog.require(agent)
  if (!adapter.ok) return adapter
  const top = await findTop(gitRunner, folder, paths.home)
  if (!top.ok) return top
  const account = sessions.chooseAccount(agent, top.value.repository, request.account)
  if (!account.ok) return account
  const chosenAccount = account.value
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
  const madeBranch = existing === undefined || checkedOut?.value.isNewBranch ? branch.value : undefined
  const skipsSetup = incoming?.isStranger && !request.pullRequest?.consent?.setup
  const onBranch = { branch: branch.value, madeBranch, skipsSetup }
  if (request.commit) await git(['branch', '--no-track', branch.value, request.commit])
  const single = await addSingle(needs, batches, start.value, { agent, mode, title: task }, onBranch)
  const first = single.workstream
  const own = resolve(first.worktree, start.value.prefix)
  await mkdir(own, { recursive: true })

  function begin(attempt?: Attempt): Promise<void> {
    pullRequests.followed.set(first.worktree, incoming)
    const session = sessions.adopt({
      id: first.session,
      agent,
      account: chosenAccount,
      folder: own,
      mode,
      model,
      effort,
      title: incoming ? task : '',
      attempt,
    })
    projects.update(session.view().project.folder, { listed: true })
    for (const warning of warnings)
      void session.note({ type: 'notice', level: 'warning', text: describeProblem(warning) })
    const recorded = holdForSetUp(single, session)
    if (prompt.trim() || images?.length) session.submit(prompt, images)
    else session.wake()
    return recorded
  }
  return ok({ ...single, begin })
}

/** Starts a session in a worktree of its own, as a batch of one workstream that has no spec. */
export async function startSession(
  needs: SingleSessionNeeds,
  batches: Batches,
  request: WorktreeSession,
): Promise<Result<{ batch: string; session: string }>> {
  const prepared = await prepareSession(needs, batches, request)
  if (!prepared.ok) return prepared
  const { runner, workstream, begin } = prepared.value
  await begin()
  return ok({ batch: runner.batch().id, session: workstream.session })
}
