import type { Adapter, AgentRunOptions, AgentRunResult } from '#adapters/adapter.ts'
import type { Call, PlanStep, PlanView, Proposal, SpecReview } from '#core/workstreams/plan.ts'
import type { Spec } from '#core/workstreams/spec.ts'
import type { Inspection } from '#core/workstreams/view.ts'
import { digestOf, textForReview, textsForPlanning } from './questions.ts'

/** Each is an agent's process, and all draw on one rate limit. */
const CALLS_AT_ONCE = 3

interface Consultation {
  adapter: Adapter
  inspection: Inspection
  steps: PlanStep[]
  /** What was said before. A step that is taken replaces its part. */
  earlier: PlanView
  signal: AbortSignal
  onProgress(view: PlanView): void
}

/** Asks for the proposal and each spec's review, a few at a time. It never rejects: each call has its own outcome. */
export async function consult({ adapter, inspection, steps, earlier, signal, onProgress }: Consultation) {
  const { repository: cwd, specsFolder, specs } = inspection
  let view: PlanView = { ...earlier, running: true }
  /** An agent that fails without a word, being signed out or missing, would do so for every spec. */
  let hopeless: string | undefined

  function show(change: Partial<PlanView>): void {
    view = { ...view, ...change }
    onProgress(view)
  }

  async function call<Answer>(
    about: Spec[],
    ask: (options: Omit<AgentRunOptions, 'prompt'>) => Promise<AgentRunResult<Answer>>,
    tell: (call: Call<Answer>) => void,
  ): Promise<void> {
    if (hopeless !== undefined) return tell({ state: 'failed', error: hopeless })
    const result = await ask({ cwd, signal, onSession: (session) => tell({ state: 'working', session }) })
    const { data: answer, sessionId: session, error = 'The agent gave no answer.' } = result
    if (answer !== undefined) return tell({ state: 'answered', session, answer, digest: digestOf(about) })
    if (result.output === '' && !result.stopped) hopeless = error
    tell({ state: 'failed', session, error })
  }

  const propose = () =>
    call<Proposal>(
      specs,
      (options) => adapter.runPlanningAgent({ ...options, specs: textsForPlanning(specsFolder, specs) }),
      (proposal) => show({ proposal }),
    )

  const review = (spec: Spec) => () =>
    call<SpecReview>(
      [spec],
      (options) =>
        adapter.runSpecReviewAgent({ ...options, title: `Review: ${spec.title}`, prompt: textForReview(spec) }),
      (now) => show({ reviews: view.reviews.map((each) => (each.id === spec.id ? { ...now, id: spec.id } : each)) }),
    )

  const queue: (() => Promise<void>)[] = []
  if (steps.includes('propose')) {
    view.proposal = { state: 'queued' }
    queue.push(propose)
  }
  if (steps.includes('review')) {
    view.reviews = specs.map(({ id }) => ({ id, state: 'queued' }))
    queue.push(...specs.map(review))
  }
  show({})
  const work = async () => {
    while (queue.length > 0) await queue.shift()?.()
  }
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work))
  show({ running: false })
  return view
}
