import { randomBytes } from 'node:crypto'
import type { Mode } from '#core/policy/request.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { NO_USAGE, type SessionRecord, type SessionView, TERMINAL } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { Addons } from '../agents/addons/addons.ts'
import { createHandoffs } from './handoff/handoffs.ts'
import { createSamples } from './sample.ts'
import { createSession, type Session, type SessionServices } from './session.ts'
import { agentProgram, asTerminalSession, withTerminalTab } from './terminals/terminal-session.ts'

export interface NewSession {
  agent: string
  folder: string
  mode?: Mode
  prompt?: string
  /** The user trusts the folder. */
  trust?: boolean
}

export const newSessionId = (): string => randomBytes(6).toString('hex')

export type Sessions = ReturnType<typeof createSessions>

/** All the sessions. Each costs next to nothing until it is given work. */
export function createSessions(stored: SessionRecord[], services: SessionServices & { addons: Addons }) {
  const { store, catalog, paths, bundle, shells, addons, projects } = services
  const samples = createSamples(bundle.resources, paths.data)
  const handoffs = createHandoffs(services)
  const changed = createSignal<SessionView>()
  const removed = createSignal<string>()
  const sessions = new Map<string, Session>()
  const terminals = new WeakSet<Session>()
  let retiring: Promise<unknown> = Promise.resolve()

  function createAgentSession(record: SessionRecord, announce: (view: SessionView) => void): Session {
    const create = (tell: typeof announce) => createSession(record, services, tell)
    return catalog.adapterOf(record.agent)?.ownTerminal ? handoffs.equip(create, announce) : create(announce)
  }

  function add(record: SessionRecord): Session {
    const { id, agent } = record
    const announce = (view: SessionView) => sessions.get(id) === session && changed.emit(view)
    const announceShell = () => announce(session.view())
    const program = catalog.isTerminal(agent) ? agentProgram(catalog, record) : undefined
    const session: Session =
      agent === TERMINAL || program
        ? asTerminalSession(createSession(record, services, announceShell), shells.of(record, program), announceShell)
        : withTerminalTab(createAgentSession(record, announce), () => shells.stop(id))
    if (program) terminals.add(session)
    sessions.set(id, session)
    return session
  }

  /** An addon that comes or changes can turn an agent into a terminal one, or back. One that goes changes nothing. */
  function followProtocols(): void {
    const known = new Set(catalog.list().map(({ id }) => id))
    for (const [id, session] of sessions) {
      const record = session.record()
      if (!known.has(record.agent) || catalog.isTerminal(record.agent) === terminals.has(session)) continue
      retiring = Promise.all([retiring, session.close('stopped')])
      shells.forget(id)
      changed.emit(add({ ...record, failure: null }).view())
    }
  }

  /** Stores a new session, without starting anything. */
  function adopt(known: Pick<SessionRecord, 'id' | 'agent' | 'folder'> & Partial<SessionRecord>): Session {
    const now = Date.now()
    const blank = { title: '', nativeId: null, model: null, archived: false, usage: NO_USAGE, failure: null, queue: [] }
    const workspace = projects.workspaceAt(known.folder).folder
    const session = add({ ...blank, workspace, mode: 'ask', createdAt: now, updatedAt: now, ...known })
    session.update({})
    return session
  }

  function get(id: string): Result<Session> {
    const session = sessions.get(id)
    return session ? ok(session) : fail(`There is no session ${id}. \`signalbox sessions\` lists them.`, 'not-found')
  }

  for (const record of stored) add(record)
  const subscriptions = [
    catalog.onChange(followProtocols),
    projects.onWorkspaceChange(({ folder }) => {
      for (const session of sessions.values()) if (session.record().workspace === folder) session.publish()
    }),
  ]

  return {
    get,
    adopt,
    handoffs,
    list: (): SessionView[] => [...sessions.values()].map((session) => session.view()),
    onChange: changed.subscribe,
    onRemove: removed.subscribe,

    /** Starts the agent at once, so that its models are known and its first answer is quick. */
    async create({ agent, folder, mode = 'ask', prompt, trust }: NewSession): Promise<Result<Session>> {
      if (agent !== TERMINAL && !catalog.adapterOf(agent)) await addons.catchUp()
      const adapter = agent === TERMINAL ? ok(undefined) : catalog.require(agent)
      if (!adapter.ok) return adapter
      const sample = adapter.value?.sample
      const id = newSessionId()
      const found = await findFolder(sample ? await samples.copy(sample.project, id) : folder, paths.home)
      if (!found.ok) return found
      if (trust) await services.trust.grant(found.value, [agent])
      const session = adopt({ id, agent, folder: found.value, mode })
      const first = prompt?.trim() ? prompt : sample?.prompt
      if (first) session.submit(first)
      else session.wake()
      await store.settled()
      return ok(session)
    },

    /** Removes what Signalbox stored. The user's folder and the agent's own history are not touched. */
    async remove(id: string): Promise<Result<void>> {
      const session = get(id)
      if (!session.ok) return session
      sessions.delete(id)
      handoffs.forget(id)
      session.value.discard()
      await session.value.close('stopped')
      shells.forget(id)
      await store.write({ op: 'delete', session: id })
      removed.emit(id)
      const { folder } = session.value.view()
      if (![...sessions.values()].some((other) => other.view().folder === folder)) await samples.remove(id)
      return ok()
    },

    async close(): Promise<void> {
      for (const unsubscribe of subscriptions) unsubscribe()
      await Promise.all([retiring, ...[...sessions.values()].map((session) => session.close('quit'))])
    },
  }
}
