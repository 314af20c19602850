import { createHash } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import { fail, ok, type Result } from '#core/result.ts'
import { type Approval, COMMAND } from '#core/session/session.ts'
import type { PlanView } from '#core/workstreams/plan.ts'
import type { CleanupReport } from '#core/workstreams/view.ts'
import { describeOverlap } from '#core/worktrees/overlap.ts'
import type { CallArguments, CallName } from '../../client/workstream-calls.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { Services } from '../services.ts'
import { findAgent } from '../workstreams/agents.ts'
import { NOBODY } from '../workstreams/command.ts'
import { createGits } from '../workstreams/gits.ts'
import { findTop, specsPath } from '../workstreams/place.ts'
import { trustCalls } from './trust.ts'

/** A person reads the progress, so this much delay costs nothing, and one look serves a burst of changes. */
const GATHER_MS = 50

export interface OpenQuestion {
  /** The workstream or the spec that it comes from. */
  about: string
  session: string
  approval: Approval
  /** It is for a set-up or `verify` command, so there is no agent to tell what to do instead. */
  bare: boolean
}

/** What a command that follows some work is told. It passes `seen` back, and is answered when there is more. */
export interface Progress<View> {
  seen: string
  view: View
  questions: OpenQuestion[]
  warnings: string[]
}

function createCalls(services: Services) {
  const { workstreams, planner, sessions, overlaps, catalog, addons, paths, trust } = services
  const plans = new Map<string, PlanView>()

  function questionsIn(about: string, id: string | undefined): OpenQuestion[] {
    const session = sessions.get(id ?? '')
    if (!id || !session.ok) return []
    const { approvals, agent } = session.value.view()
    return approvals.map((approval) => ({ about, session: id, approval, bare: agent === COMMAND }))
  }

  async function watch<View>(seen: string | undefined, gone: AbortSignal, look: () => Omit<Progress<View>, 'seen'>) {
    for (;;) {
      const now = look()
      const digest = createHash('sha256').update(JSON.stringify(now)).digest('hex')
      if (digest !== seen || gone.aborted) return ok<Progress<View>>({ ...now, seen: digest })
      const { promise, resolve } = Promise.withResolvers<unknown>()
      const sources = [workstreams, planner, sessions, overlaps]
      const subscriptions = sources.map(({ onChange }) => onChange(resolve))
      gone.addEventListener('abort', resolve)
      await promise
      gone.removeEventListener('abort', resolve)
      for (const unsubscribe of subscriptions) unsubscribe()
      await delay(GATHER_MS)
    }
  }

  function lookAtBatch(id: string) {
    const view = workstreams.list().find((batch) => batch.id === id)
    const all = view?.workstreams ?? []
    const own = (session: string) => all.find((each) => each.session === session)?.id
    const nameOf = (session: string) => own(session) ?? sessions.list().find((each) => each.id === session)?.title ?? ''
    const concerning = overlaps.list().filter((overlap) => overlap.sessions.some(own))
    const questions = all.flatMap((each) => questionsIn(each.id, each.asking))
    return { view, questions, warnings: concerning.map((overlap) => describeOverlap(overlap, nameOf)) }
  }

  function lookAtPlan(specsFolder: string) {
    const view = plans.get(specsFolder)
    const calls = view ? [{ id: 'plan', session: view.proposal?.session }, ...view.reviews] : []
    return { view, questions: calls.flatMap(({ id, session }) => questionsIn(id, session)), warnings: [] }
  }

  async function cleanup(place: CallArguments['cleanup']): Promise<Result<CleanupReport>> {
    const top = await findTop(createGits(catalog.loginEnvironment), place.folder, paths.home)
    if (!top.ok) return top
    const { repository } = top.value
    const only = place.specs === undefined ? ok(undefined) : await findFolder(specsPath(place, repository), paths.home)
    if (!only.ok) return only
    const report: CleanupReport = { removed: [], kept: [] }
    for (const batch of workstreams.list().filter((each) => each.repository === repository)) {
      // A single session that is not merged is the window's affair.
      if (only.value ? batch.specsFolder !== only.value : !batch.specsFolder && batch.state !== 'merged') continue
      const cleaned = await workstreams.cleanup(batch.id)
      if (!cleaned.ok) return cleaned
      report.removed.push(...cleaned.value.removed)
      report.kept.push(...cleaned.value.kept)
    }
    return ok(report)
  }

  return {
    ...trustCalls(trust, paths.home),
    hello: async () => ok(),
    findAgent: ({ agent }): Promise<Result<string>> => addons.catchUp().then(() => findAgent(catalog, agent)),
    inspect: (place) => workstreams.inspect(place),
    start: ({ folder, specs, agent, mode, atOnce, review }) =>
      workstreams.start({ folder, specs, agent, mode, atOnce, review }),
    watchBatch: ({ batch, seen }, gone) => watch(seen, gone, () => lookAtBatch(batch)),
    stop: ({ batch }) => workstreams.stop(batch),
    cleanup,
    watchPlan: ({ specsFolder, seen }, gone) => watch(seen, gone, () => lookAtPlan(specsFolder)),
    stopPlan: async ({ specsFolder }) => ok(await planner.stop(specsFolder)),
    latestPlan: (place) => planner.latest(place),
    accept: ({ plan, ...place }) => planner.accept(place, plan),

    plan: (request, signal) =>
      planner.run(request, {
        signal,
        onProgress: (view) => void (view.running ? plans.set(view.specsFolder, view) : plans.delete(view.specsFolder)),
      }),

    async answer({ session, approval, reply }): Promise<Result<void>> {
      const asking = sessions.get(session)
      if (!asking.ok) return fail('That request is no longer open.')
      return reply ? asking.value.answer(approval, reply) : ok(asking.value.refuse(approval, NOBODY))
    },
  } satisfies Handlers
}

type Handlers = { [Name in CallName]: (call: CallArguments[Name], gone: AbortSignal) => Promise<Result<unknown>> }

export type CallResult<Name extends CallName> = Awaited<ReturnType<ReturnType<typeof createCalls>[Name]>>

/** Answers the command line. `gone` aborts when the command that asked has ended. */
export function serveCalls(services: Services) {
  const handlers: Handlers = createCalls(services)
  return <Name extends CallName>(call: { name: Name } & CallArguments[Name], gone: AbortSignal) =>
    handlers[call.name](call, gone)
}
