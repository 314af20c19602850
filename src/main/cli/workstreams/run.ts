import { count } from '#core/text.ts'
import type { BatchView, Inspection } from '#core/workstreams/view.ts'
import { DEFAULT_AGENT } from '../options.ts'
import type { WorkstreamRequest } from '../workstream-arguments.ts'
import { refuse, showWarnings } from './checked.ts'
import { createFollower } from './follower.ts'
import type { Owner } from './owner.ts'
import { report } from './report.ts'
import { tell } from './terminal.ts'
import { ensureTrust } from './trust.ts'

function showCommands({ specs, preparation, copiedPatterns }: Inspection): void {
  if (preparation.setup) tell(`Set-up: ${preparation.setup}`)
  if (copiedPatterns.length > 0) tell(`Copied into each worktree: ${copiedPatterns.join(', ')}`)
  for (const { file, verify } of specs) if (verify) tell(`${file} is verified with: ${verify}`)
}

async function follow(owner: Owner, started: BatchView, json: boolean): Promise<number> {
  const { call, interrupted } = owner
  const follower = createFollower(owner)
  const batch = started.id
  function stop(): void {
    tell('Stopping. Nothing is lost: the same command carries on.')
    void call('stop', { batch })
  }
  if (interrupted.aborted) stop()
  interrupted.addEventListener('abort', stop)

  for (let seen: string | undefined; ; ) {
    const progress = await call('watchBatch', { batch, seen })
    const view = progress.ok ? progress.value.view : undefined
    if (!progress.ok || !view) {
      await follower.end()
      return refuse(progress.ok ? 'The batch is no longer there.' : progress.error, json)
    }
    seen = progress.value.seen
    for (const { id, step, asking } of view.workstreams) if (!asking) follower.note(id, step)
    follower.hear(progress.value)
    if (view.state !== 'running') return report(view, { json, denied: await follower.end() })
  }
}

export async function run(owner: Owner, request: WorkstreamRequest, json: boolean): Promise<number> {
  const { place, mode = 'ask', atOnce } = request
  const found = await owner.call('inspect', place)
  if (!found.ok) return refuse(found.error, json)
  const { specs, base, warnings, unfinished } = found.value
  showWarnings(warnings)
  if (owner.interrupted.aborted) return refuse('Stopped before anything began.', json)

  // Carrying on neither hands the work to another agent nor merges what the user wanted to review.
  const agent = request.agent ?? unfinished?.agent ?? DEFAULT_AGENT
  const review = unfinished?.review ?? false
  const agents = [agent, ...specs.flatMap(({ adapter }) => adapter ?? [])]
  const trusted = await ensureTrust(owner, found.value.repository, agents, request.trust === true)
  if (!trusted.ok) return refuse(trusted.error, json)
  // The specs' problems are left to the start, which adds those that they have with this agent.
  const started = await owner.call('start', { ...place, agent, mode, atOnce, review })
  if (!started.ok) return refuse(started.error, json)
  const where = owner.isApp ? ', in the running app' : ''
  tell(`${count(specs.length, 'workstream')} for ${base}, in ${mode} mode${where}.`)
  showCommands(found.value)
  return follow(owner, started.value, json)
}
