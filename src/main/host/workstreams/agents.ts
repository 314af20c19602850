import type { Adapter } from '#adapters/adapter.ts'
import type { SessionHost } from '#adapters/runs/host.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Spec, SpecProblem } from '#core/workstreams/spec.ts'
import type { Worker } from '../agents/accounts/accounts.ts'
import type { Catalog } from '../agents/catalog.ts'
import { publicAdapter } from '../agents/public-adapter.ts'
import { createSessionHost } from '../sessions/hosted.ts'
import { newSessionId, type Sessions } from '../sessions/sessions.ts'
import type { Step } from './step.ts'

export interface AgentNeeds {
  catalog: Catalog
  adapter(type: string): Adapter
}

/** `Claude Code`, `claude` and `CLAUDE_LOCAL` are one agent. */
export function findAgent(catalog: Catalog, name: string): Result<string> {
  const bare = (text: string) => text.toLowerCase().replace(/[\s_-]|local$/g, '')
  const agents = catalog.list()
  const found =
    agents.find(({ id }) => id === name) ?? agents.find((each) => [each.id, each.name].map(bare).includes(bare(name)))
  const known = catalog.require(found?.id ?? name)
  if (!known.ok) return known
  const { id } = known.value
  return catalog.isTerminal(id) ? fail(`“${id}” runs in a terminal, so only a person can use it.`) : ok(id)
}

function lacking({ catalog, adapter }: AgentNeeds, type: string, { requiredCapabilities }: Spec): string | undefined {
  const missing = requiredCapabilities.filter((capability) => !adapter(type).hasCapabilities([capability]))
  if (missing.length === 0) return undefined
  const able = catalog
    .list()
    .filter(({ id, terminal }) => !terminal && adapter(id).hasCapabilities(requiredCapabilities))
  const names = able.map(({ id }) => id).join(', ')
  return `${adapter(type).name} lacks ${missing.join(', ')}. These agents would do: ${names}. Name one under “adapter”.`
}

/** Finds each spec's agent, and checks that it can do what the spec needs. */
export function checkAgents(needs: AgentNeeds, specs: Spec[], fallback: string | undefined) {
  const problems: SpecProblem[] = []
  const checked = specs.map((spec): Spec => {
    const name = spec.adapter ?? fallback
    if (name === undefined) return spec
    const agent = findAgent(needs.catalog, name)
    const message = agent.ok ? lacking(needs, agent.value, spec) : agent.error
    if (message) problems.push({ file: spec.file, message })
    return agent.ok && spec.adapter ? { ...spec, adapter: agent.value } : spec
  })
  return { specs: checked, problems }
}

/** Who has a workstream's own session now, which after a hand-over is not who began it. */
export function workerOf(step: Step): Worker | undefined {
  const own = step.sessions.get(step.workstream().session)
  return own.ok ? own.value.view() : undefined
}

/** A workstream's agent, whose runs go to this one session. */
export function agentIn(step: Step, session: string): Adapter {
  const { sessions, catalog, paths } = step
  const worker = workerOf(step)
  const usual = createSessionHost(sessions, catalog, paths.home, session, worker)
  const { mode } = step.batch().options
  // Nobody may be there to answer in a run that was told to ask nothing.
  const host: SessionHost = { open: (request) => usual.open(mode === 'auto' ? { ...request, mode } : request) }
  return publicAdapter(catalog, host, worker?.agent ?? step.workstream().agent)
}

export async function newSideSession(step: Step): Promise<string> {
  const id = newSessionId()
  await step.save({ sideSessions: [...step.workstream().sideSessions, id] })
  step.signal.throwIfAborted()
  return id
}

/** A session whose work is over would only crowd the sidebar. */
export function archive(sessions: Sessions, id: string): void {
  const session = sessions.get(id)
  if (session.ok) session.value.update({ archived: true })
}

/** Adds a notice to a session's transcript, if the session is still there. */
export async function notify(sessions: Sessions, id: string, text: string): Promise<void> {
  const session = sessions.get(id)
  if (session.ok) await session.value.note({ type: 'notice', level: 'info', text })
}
