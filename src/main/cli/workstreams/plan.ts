import type { Result } from '#core/result.ts'
import {
  ADVICE_WORDS,
  arrange,
  PLAN_STEPS,
  type Placement,
  type PlanView,
  type Proposal,
  type SpecReview,
} from '#core/workstreams/plan.ts'
import { describeProblem, type Spec } from '#core/workstreams/spec.ts'
import type { Inspection } from '#core/workstreams/view.ts'
import { mirrorSessions } from '../../client/sessions.ts'
import type { Connected } from '../host.ts'
import { DEFAULT_AGENT } from '../options.ts'
import { FAILURE, print, printJson } from '../output.ts'
import { refuse, showWarnings } from '../refusal.ts'
import { askLine, hasTerminal, plainLines, tell } from '../terminal.ts'
import { ensureTrust } from '../trust.ts'
import type { WorkstreamRequest } from '../workstream-arguments.ts'
import { createFollower, questionsOf } from './follower.ts'

const WORDS = { queued: 'Waits for its turn', working: 'Reading', answered: 'Answered', failed: 'Failed' }

async function consult(
  connected: Connected,
  request: WorkstreamRequest,
  specsFolder: string,
): Promise<Result<PlanView>> {
  const { client, interrupted } = connected
  const sessions = await mirrorSessions(client)
  if (!sessions.ok) return sessions
  const follower = createFollower(connected)
  let view: PlanView | undefined

  const showProgress = (): void => {
    if (!view) return
    const { proposal, reviews } = view
    if (proposal && request.propose) follower.note('The plan', WORDS[proposal.state])
    if (request.review) for (const { id, state } of reviews) follower.note(`The review of ${id}`, WORDS[state])
    const calls = [{ id: 'plan', session: proposal?.session }, ...reviews]
    follower.setQuestions(calls.flatMap(({ id, session }) => questionsOf(id, sessions.value.get(session ?? ''))))
  }

  const unsubscribe = client.onAny((event) => {
    if (event.name === 'planned' && event.payload.specsFolder === specsFolder) view = event.payload
    showProgress()
  })
  const steps = PLAN_STEPS.filter((step) => request[step])
  const agent = request.agent ?? DEFAULT_AGENT
  const planned = await client.call('planSpecs', { ...request.place, agent, steps }, interrupted)
  unsubscribe()
  // The reply can arrive before the last event.
  if (planned.ok) view = planned.value
  showProgress()
  await follower.end()
  return planned
}

/** The answers as scripts see them. These names are public. */
interface Answers {
  specsFolder: string
  proposal: Proposal | null
  reviews: ({ id: string } & SpecReview)[]
  errors: string[]
}

function describe({ specsFolder, proposal, reviews }: PlanView, request: WorkstreamRequest): Answers {
  const asked = request.propose ? proposal : undefined
  const reviewed = request.review ? reviews : []
  return {
    specsFolder,
    proposal: asked?.state === 'answered' ? asked.answer : null,
    reviews: reviewed.flatMap((each) => (each.state === 'answered' ? [{ id: each.id, ...each.answer }] : [])),
    errors: [
      ...(asked?.state === 'failed' ? [`The plan: ${asked.error}`] : []),
      ...reviewed.flatMap((each) => (each.state === 'failed' ? [`The review of ${each.id}: ${each.error}`] : [])),
    ],
  }
}

function linesOf({ proposal, reviews, errors }: Answers): string[] {
  const order = proposal?.workstreams.map(
    ({ id, dependsOn, reason }, at) =>
      `${at + 1}. ${id}${dependsOn.length > 0 ? `, after ${dependsOn.join(', ')}` : ''}. ${reason}`,
  )
  const advice = proposal?.advice.map(
    ({ kind, specs, reason }) => `${ADVICE_WORDS[kind]}: ${specs.join(', ')}. ${reason}`,
  )
  const reviewed = reviews.flatMap(({ id, ready, summary, openQuestions }) => [
    `${id} is ${ready ? 'ready' : 'not ready'}. ${summary}`,
    ...openQuestions.map((question) => `  - ${question}`),
  ])
  return [order, advice, reviewed, errors].flatMap((part) => (part?.length ? [...part, ''] : []))
}

async function change(plan: Placement[], signal: AbortSignal): Promise<Placement[] | undefined> {
  tell('Name what each spec depends on, with commas between. Enter keeps it, and - means nothing.')
  const changed: Placement[] = []
  for (const { id, dependsOn } of plan) {
    const typed = await askLine(`${id} [${dependsOn.join(', ') || '-'}]:`, signal)
    if (typed === undefined) return undefined
    if (typed === '') changed.push({ id, dependsOn })
    else changed.push({ id, dependsOn: typed === '-' ? [] : [typed] })
  }
  return changed
}

/** The plan that the user accepts, if they accept one. */
async function decide(plan: Placement[], specs: Spec[], signal: AbortSignal): Promise<Placement[] | undefined> {
  const typed = (await askLine('Write this plan into the specs? [y]es, [c]hange it, [n]o:', signal)) ?? ''
  if (/^y(es)?$/i.test(typed)) return plan
  if (!/^c(hange)?$/i.test(typed)) return undefined
  const changed = await change(plan, signal)
  if (!changed) return undefined
  const arranged = arrange(specs, changed)
  for (const problem of arranged.problems) tell(describeProblem(problem))
  if (arranged.problems.length === 0) return arranged.specs.map(({ id, dependsOn }) => ({ id, dependsOn }))
  return decide(plan, specs, signal)
}

/** `--accept` takes the last proposal, unless the specs have changed since. */
async function findAnswers(
  connected: Connected,
  request: WorkstreamRequest,
  { repository, specsFolder }: Inspection,
): Promise<Result<PlanView>> {
  const last = request.accept ? await connected.client.call('latestPlan', request.place) : undefined
  const fits = last?.ok && last.value.proposal?.state === 'answered' && !last.value.proposal.outdated
  if (fits) return last
  const trusted = await ensureTrust(connected, repository, [request.agent ?? DEFAULT_AGENT], request.trust === true)
  return trusted.ok ? consult(connected, request, specsFolder) : trusted
}

const describeAcceptance = (files: string[]) =>
  `Accepted. ${files.length > 0 ? `Changed ${files.join(', ')}.` : 'The specs said so already.'}`

export async function plan(connected: Connected, request: WorkstreamRequest, json: boolean): Promise<number> {
  const { place, accept } = request
  const found = await connected.client.call('inspectSpecs', place)
  if (!found.ok) return refuse(found.error, json)
  const { specs, problems, warnings } = found.value
  showWarnings(warnings)
  if (problems.length > 0) return refuse(['Nothing was started.', ...problems.map(describeProblem)].join('\n'), json)

  const view = await findAnswers(connected, request, found.value)
  if (!view.ok) return refuse(view.error, json)
  const answers = describe(view.value, request)
  if (!json) await print(plainLines(linesOf(answers).join('\n')))

  const proposed = connected.interrupted.aborted ? undefined : answers.proposal?.workstreams
  const asks = !accept && !json && hasTerminal()
  const chosen = proposed && (asks ? await decide(proposed, specs, connected.interrupted) : accept && proposed)
  const written =
    chosen &&
    (await connected.client.call('acceptPlan', {
      ...place,
      plan: chosen.map(({ id, dependsOn }) => ({ id, dependsOn })),
    }))
  if (written && !written.ok) return refuse(written.error, json)
  if (json) await printJson({ ...answers, accepted: Boolean(written), changedFiles: written?.value ?? [] })
  else if (written) tell(describeAcceptance(written.value))
  else if (proposed) tell('The specs are unchanged. `signalbox plan --accept` writes this plan into them.')
  return answers.errors.length > 0 ? FAILURE : 0
}
