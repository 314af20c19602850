import { addAbortListener } from 'node:events'
import type { Topic } from '#core/contract/contract.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import type { BatchView, Inspection } from '#core/workstreams/view.ts'
import { describeOverlap, type Overlap } from '#core/worktrees/overlap.ts'
import { HOST_GONE, linkLost } from '../../client/client.ts'
import { mirrorSessions, type SessionMirror } from '../../client/sessions.ts'
import { answerCredentials } from '../credentials.ts'
import { type Connected, lookUntil } from '../host.ts'
import { DEFAULT_AGENT } from '../options.ts'
import { refuse, showWarnings } from '../refusal.ts'
import { target } from '../target.ts'
import { tell } from '../terminal.ts'
import { ensureTrust } from '../trust.ts'
import type { WorkstreamRequest } from '../workstream-arguments.ts'
import { createFollower, type Denial, type Follower, questionsOf } from './follower.ts'
import { report } from './report.ts'

const TOPICS: Topic[] = ['sessions', 'workstreams']

function showCommands({ specs, preparation, copiedPatterns }: Inspection): void {
  if (preparation.setup) tell(`Set-up: ${preparation.setup}`)
  if (copiedPatterns.length > 0) tell(`Copied into each worktree: ${copiedPatterns.join(', ')}`)
  for (const { file, verify } of specs) if (verify) tell(`${file} is verified with: ${verify}`)
}

/** Says how each workstream stands, warns of overlaps with other work, and passes on the open questions. */
function showProgress(
  follower: Follower,
  { workstreams }: BatchView,
  sessions: SessionMirror,
  overlaps: Overlap[],
): void {
  for (const { id, step, asking } of workstreams) if (!asking) follower.note(id, step)
  const ownId = (session: string) => workstreams.find((each) => each.session === session)?.id
  const nameOf = (session: string) => ownId(session) ?? sessions.get(session)?.title ?? ''
  for (const overlap of overlaps) if (overlap.sessions.some(ownId)) follower.warn(describeOverlap(overlap, nameOf))
  follower.setQuestions(workstreams.flatMap(({ id, asking }) => questionsOf(id, sessions.get(asking ?? ''))))
}

/** Gives the batch when it has stopped running, and adds to `denied` meanwhile. */
async function followToEnd(connected: Connected, batch: string, denied: Denial[]): Promise<Result<BatchView>> {
  const { client } = connected
  const sessions = await mirrorSessions(client)
  if (!sessions.ok) return sessions
  const known = await client.call('listOverlaps', {})
  let overlaps = known.ok ? known.value : []
  client.on('overlaps', (all) => {
    overlaps = all
  })
  const batches = await client.call('listBatches', {})
  if (!batches.ok) return batches
  let view = batches.value.find(({ id }) => id === batch)
  client.on('batch', (changed) => {
    if (changed.id === batch) view = changed
  })

  const follower = createFollower(connected)
  const ended = await lookUntil(client, () => {
    if (view) showProgress(follower, view, sessions.value, overlaps)
    return view?.state === 'running' ? undefined : { view }
  })
  denied.push(...(await follower.end()))
  if (!ended) return fail(target().connect ? linkLost(target().name) : HOST_GONE, 'disconnected')
  return ended.view ? ok(ended.view) : fail('The batch is no longer there.')
}

async function follow(first: Connected, batch: string, pushes: boolean, json: boolean): Promise<number> {
  const denied: Denial[] = []
  const ended = await first.acrossDrops(async (connected) => {
    if (pushes && connected.client !== first.client) await answerCredentials(connected, TOPICS)
    const stopping = addAbortListener(connected.interrupted, () => {
      tell('Stopping. Nothing is lost: the same command carries on.')
      void connected.client.call('stopWork', { batch })
    })
    return followToEnd(connected, batch, denied).finally(() => stopping[Symbol.dispose]())
  })
  return ended.ok ? report(ended.value, { json, denied }) : refuse(ended.error, json)
}

export async function run(connected: Connected, request: WorkstreamRequest, json: boolean): Promise<number> {
  const { client, interrupted } = connected
  const { place, mode = 'ask', atOnce } = request
  const found = await client.call('inspectSpecs', place)
  if (!found.ok) return refuse(found.error, json)
  const { specs, base, warnings, unfinished } = found.value
  showWarnings(warnings)
  if (interrupted.aborted) return refuse('Stopped before anything began.', json)

  // Carrying on neither hands the work to another agent nor merges what the user wanted to review.
  const agent = request.agent ?? unfinished?.agent ?? DEFAULT_AGENT
  const review = unfinished?.review ?? false
  const pullRequests = request.pr ?? unfinished?.pullRequests
  if (pullRequests) await answerCredentials(connected, TOPICS)
  const agents = [agent, ...specs.flatMap(({ adapter }) => adapter ?? [])]
  const trusted = await ensureTrust(connected, found.value.repository, agents, request.trust === true)
  if (!trusted.ok) return refuse(trusted.error, json)
  // The specs' problems are left to the start, which adds those that they have with this agent.
  const started = await client.call('startBatch', { ...place, agent, mode, atOnce, review, pullRequests })
  if (!started.ok) return refuse(started.error, json)
  const hasDesktop = await client.call('hasDesktop', {})
  const where = hasDesktop.ok && hasDesktop.value ? ', in the running app' : ''
  tell(`${count(specs.length, 'workstream')} for ${base}, in ${mode} mode${where}.`)
  showCommands(found.value)
  return follow(connected, started.value.id, pullRequests === true, json)
}
