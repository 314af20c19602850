import { fail, ok, type Result } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import type { Call, Placement, PlanStep, PlanView } from '#core/workstreams/plan.ts'
import { describeProblem, type Spec } from '#core/workstreams/spec.ts'
import type { Inspection } from '#core/workstreams/view.ts'
import type { Sessions } from '../../sessions/sessions.ts'
import type { Store } from '../../store/store.ts'
import type { AgentNeeds } from '../agents.ts'
import type { SpecsLocation, Workstreams } from '../service.ts'
import { writeDependencies } from './accept.ts'
import { consult } from './consult.ts'
import { digestOf } from './questions.ts'
import { loadAnswers } from './saved.ts'

interface PlanRequest extends SpecsLocation {
  agent: string
  steps: PlanStep[]
}

/** Asks agents about a folder of specs. Each call is a read-only session in the user's checkout. */
export interface Planner {
  /** Resolves when every call has ended. It fails only if none could be made; a call that failed says so in the view. */
  run(request: PlanRequest, signal?: AbortSignal): Promise<Result<PlanView>>
  /** What is under way, or else the last answers, which outlast a restart. */
  latest(location: SpecsLocation): Promise<Result<PlanView>>
  onChange(listener: (view: PlanView) => void): () => void
  stop(specsFolder: string): Promise<void>
  /** Writes the dependencies into the specs' frontmatter and remembers the order. Gives the files that changed. */
  accept(location: SpecsLocation, plan: Placement[]): Promise<Result<string[]>>
  discard(specsFolder: string): Promise<Result<void>>
  close(): Promise<void>
}

interface Run {
  stopper: AbortController
  ended: Promise<unknown>
  view?: PlanView
}

const BUSY = 'These specs are being planned. Wait for that, or stop it.'

function dated<Known extends Call<unknown>>(call: Known, specs: Spec[]): Known {
  return call.state === 'answered' ? { ...call, outdated: call.digest !== digestOf(specs) } : call
}

interface PlannerNeeds extends AgentNeeds {
  store: Store
  sessions: Sessions
}

export function createPlanner(
  { store, sessions, catalog, adapter }: PlannerNeeds,
  workstreams: Pick<Workstreams, 'inspect'>,
): Planner {
  const runs = new Map<string, Run>()
  const changed = createSignal<PlanView>()

  async function inspectSound({ folder, specs }: SpecsLocation): Promise<Result<Inspection>> {
    const found = await workstreams.inspect({ folder, specs })
    const problems = found.ok ? found.value.problems : []
    return problems.length > 0 ? fail(problems.map(describeProblem).join('\n')) : found
  }

  async function answersFor({ specsFolder, specs }: Inspection): Promise<PlanView> {
    const { proposal, reviews, ...rest } = await loadAnswers(store, specsFolder)
    return {
      ...rest,
      proposal: proposal && dated(proposal, specs),
      reviews: specs.flatMap((spec) => reviews.filter(({ id }) => id === spec.id).map((each) => dated(each, [spec]))),
    }
  }

  /** A session that has given its answer would only crowd the sidebar. */
  function archiveAnswered({ proposal, reviews }: PlanView, open: Set<string>): void {
    for (const call of [proposal, ...reviews]) {
      if (call?.session === undefined) continue
      if (call.state === 'working') open.add(call.session)
      if (call.state !== 'answered' || !open.delete(call.session)) continue
      const session = sessions.get(call.session)
      if (session.ok) session.value.update({ archived: true })
    }
  }

  async function discard(specsFolder: string): Promise<Result<void>> {
    if (runs.has(specsFolder)) return fail(BUSY)
    const view = { ...(await loadAnswers(store, specsFolder)), proposal: undefined }
    await store.write({ op: 'plan-answers', plan: view })
    changed.emit(view)
    return ok()
  }

  async function stop(specsFolder: string): Promise<void> {
    const run = runs.get(specsFolder)
    run?.stopper.abort()
    await run?.ended
  }

  return {
    onChange: changed.subscribe,
    discard,
    stop,

    async run({ agent, steps, ...location }, signal) {
      const known = catalog.require(agent)
      if (!known.ok) return known
      const found = await inspectSound(location)
      if (!found.ok) return found
      const inspection = found.value
      const earlier = await answersFor(inspection)
      if (runs.has(inspection.specsFolder)) return fail(BUSY)

      const { promise: ended, resolve: end } = Promise.withResolvers<void>()
      const run: Run = { stopper: new AbortController(), ended }
      runs.set(inspection.specsFolder, run)
      const open = new Set<string>()
      let shown = Promise.resolve()
      const view = await consult({
        adapter: adapter(agent),
        inspection,
        steps,
        earlier,
        signal: AbortSignal.any([run.stopper.signal, ...(signal ? [signal] : [])]),
        onProgress(now) {
          archiveAnswered(now, open)
          // What is shown has been committed.
          shown = Promise.all([shown, store.write({ op: 'plan-answers', plan: now })]).then(() => {
            run.view = now
            if (!now.running) runs.delete(inspection.specsFolder)
            changed.emit(now)
          })
        },
      })
      await shown.finally(end)
      return ok(view)
    },

    async latest({ folder, specs }) {
      const found = await workstreams.inspect({ folder, specs })
      if (!found.ok) return found
      const answers = await answersFor(found.value)
      return ok(runs.get(found.value.specsFolder)?.view ?? answers)
    },

    async accept(location, plan) {
      const found = await inspectSound(location)
      if (!found.ok) return found
      const { specsFolder, specs } = found.value
      if (runs.has(specsFolder)) return fail(BUSY)
      const written = await writeDependencies(specsFolder, specs, plan)
      if (!written.ok) return written
      await store.write({ op: 'plan-order', specsFolder, specs: plan.map(({ id }) => id) })
      await discard(specsFolder)
      return written
    },

    close: () => store.unlessStalled(Promise.all([...runs.keys()].map(stop))),
  }
}
