import { randomBytes } from 'node:crypto'
import { rm } from 'node:fs/promises'
import type { Mode } from '#core/policy/request.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { COMMAND, NO_USAGE, type SessionRecord, type SessionView, TERMINAL } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { Addons } from '../agents/addons/addons.ts'
import type { LocatedAgent } from '../agents/catalog.ts'
import { createCommandSession } from './command-session.ts'
import { type ConversationNeeds, createConversationSession } from './conversation-session.ts'
import { createBookmarks } from './handoff/bookmarks.ts'
import { createImportSession } from './import-session.ts'
import { createSamples } from './sample.ts'
import { type CommandSession, conversationOf, type ImportSession, type Session } from './session.ts'
import { createSessionData, type SessionData, type SessionDataNeeds } from './session-data.ts'
import { fullTextFile } from './switching/brief.ts'
import { agentProgram, createTerminalSession } from './terminal-session.ts'

export interface NewSession {
  agent: string
  /** As the user typed it. */
  account?: string
  folder: string
  mode?: Mode
  model?: string
  effort?: string
  prompt?: string
  images?: string[]
}

export const newSessionId = (): string => randomBytes(6).toString('hex')

/** What is known of a session when it is first stored. Without an id, it gets a new one. */
type SessionSeed = Pick<SessionRecord, 'agent' | 'folder'> & Partial<SessionRecord>

/** All the sessions. Each costs next to nothing until it is given work. */
export interface Sessions {
  get(id: string): Result<Session>
  list(): SessionView[]
  /** Starts the agent at once, so that its models are known and its first answer is quick. */
  create(request: NewSession): Promise<Result<Session>>
  /** The account for a session: the one that is named, or else the one that its project has for this agent. */
  chooseAccount(agent: string, folder: string, typed?: string): Result<string | undefined>
  /** Stores a new conversation or terminal, without starting anything. */
  adopt(seed: SessionSeed): Session
  /** Stores a new session that can run this program once. */
  adoptCommand(seed: Omit<SessionSeed, 'agent'>, program: LocatedAgent): CommandSession
  /** Gives a conversation's log to an import, until that calls `finish`. */
  beginImport(id: string): Result<ImportSession>
  /** Ends the agent of a conversation as idling would. */
  rest(id: string): void
  /** Removes what Signalbox stored. The user's folder and the agent's own history are not touched. */
  remove(id: string): Promise<Result<void>>
  onChange(listener: (view: SessionView) => void): () => void
  onRemove(listener: (id: string) => void): () => void
  close(): Promise<void>
}

interface SessionsNeeds extends Omit<ConversationNeeds, 'bookmarks'>, SessionDataNeeds {
  addons: Addons
}

export function createSessions(stored: SessionRecord[], needs: SessionsNeeds): Sessions {
  const { store, catalog, paths, bundle, terminals, addons, projects } = needs
  const samples = createSamples(bundle.resources, paths.data)
  const conversationNeeds = { ...needs, bookmarks: createBookmarks(store) }
  const changed = createSignal<SessionView>()
  /** Closing waits for these, or a session that is deleted just before a quit would leave its checkpoints behind. */
  const removals = new Set<Promise<void>>()
  const removed = createSignal<string>()
  const sessions = new Map<string, Session>()
  /** Each stands in front of its conversation, while an import writes that. */
  const imports = new Map<string, ImportSession>()
  let retiring: Promise<unknown> = Promise.resolve()

  const isTerminal = (agent: string) => agent === TERMINAL || catalog.isTerminal(agent)

  function register<Kind extends Session>(record: SessionRecord, create: (data: SessionData) => Kind): Kind {
    const data = createSessionData(record, needs, (view) => {
      // One that has been deleted or replaced says nothing more.
      if (sessions.get(record.id) !== session) return
      changed.emit(session.kind === 'terminal' ? session.view() : view)
    })
    const session = create(data)
    sessions.set(record.id, session)
    return session
  }

  /** A session's kind follows from its agent. */
  function add(record: SessionRecord): Session {
    const { agent } = record
    // The settings may define an agent of that name.
    const isCommand = agent === COMMAND && !catalog.adapterOf(agent)
    if (isCommand) return register(record, (data) => createCommandSession(data, needs))
    if (!isTerminal(agent)) return register(record, (data) => createConversationSession(data, conversationNeeds))
    const terminal = terminals.of(record, agent === TERMINAL ? undefined : agentProgram(catalog, record))
    return register(record, (data) => createTerminalSession(data, terminal))
  }

  /** An addon that comes or changes can turn an agent into a terminal one, or back. One that goes changes nothing. */
  function followProtocols(): void {
    const known = new Set(catalog.list().map(({ id }) => id))
    for (const [id, session] of sessions) {
      const record = session.record()
      if (!known.has(record.agent) || isTerminal(record.agent) === (session.kind === 'terminal')) continue
      retiring = Promise.all([retiring, session.close('stopped')])
      terminals.forget(id)
      changed.emit(add({ ...record, failure: null }).view())
    }
  }

  function newRecord(seed: SessionSeed): SessionRecord {
    const now = Date.now()
    return {
      id: newSessionId(),
      workspace: projects.workspaceAt(seed.folder).folder,
      title: '',
      nativeId: null,
      mode: 'ask',
      model: null,
      createdAt: now,
      updatedAt: now,
      archived: false,
      usage: NO_USAGE,
      failure: null,
      queue: [],
      ...seed,
    }
  }

  function chooseAccount(agent: string, folder: string, typed?: string): Result<string | undefined> {
    const wanted = typed ?? projects.projectAt(folder).defaults.accounts?.[agent]
    return wanted === undefined ? ok(undefined) : needs.accounts.choose(agent, wanted)
  }

  function adopt(seed: SessionSeed): Session {
    const session = add(newRecord(seed))
    session.update({})
    return session
  }

  function get(id: string): Result<Session> {
    const session = imports.get(id) ?? sessions.get(id)
    return session ? ok(session) : fail(`There is no session ${id}. \`signalbox sessions\` lists them.`, 'not-found')
  }

  for (const record of stored) add(record)
  const subscriptions = [
    catalog.onChange(followProtocols),
    needs.followed.onChange((holder) => {
      for (const [id, session] of sessions)
        if (id === holder || session.record().workspace === holder) session.publish()
    }),
    projects.onWorkspaceChange(({ folder }) => {
      for (const session of sessions.values()) if (session.record().workspace === folder) session.publish()
    }),
  ]

  async function remove(id: string): Promise<Result<void>> {
    const session = get(id)
    if (!session.ok) return session
    sessions.delete(id)
    imports.delete(id)
    session.value.discard()
    const removal = erase(session.value).finally(() => removals.delete(removal))
    removals.add(removal)
    return ok(await removal)
  }

  async function erase(session: Session): Promise<void> {
    const { id, folder } = session.view()
    await session.close('stopped')
    terminals.forget(id)
    await store.write({ op: 'delete', session: id })
    await rm(fullTextFile(paths, id), { force: true })
    removed.emit(id)
    if (![...sessions.values()].some((other) => other.view().folder === folder)) await samples.remove(id)
  }

  return {
    get,
    adopt,
    chooseAccount,
    list: () => [...sessions.values()].map((session) => session.view()),
    onChange: changed.subscribe,
    onRemove: removed.subscribe,

    adoptCommand(seed, program) {
      const session = register(newRecord({ ...seed, agent: COMMAND }), (data) =>
        createCommandSession(data, needs, program),
      )
      session.update({})
      return session
    },

    rest(id) {
      const session = sessions.get(id)
      if (session?.kind === 'conversation') session.rest()
    },

    beginImport(id) {
      const session = get(id)
      if (!session.ok) return session
      const conversation = conversationOf(session.value)
      if (!conversation.ok) return conversation
      const importing = createImportSession(conversation.value, () => imports.delete(id))
      imports.set(id, importing)
      return ok(importing)
    },

    async create({ agent, account: typed, folder, mode = 'ask', model = null, effort, prompt, images }) {
      if (agent !== TERMINAL && !catalog.adapterOf(agent)) await addons.catchUp()
      const adapter = agent === TERMINAL ? ok(undefined) : catalog.require(agent)
      if (!adapter.ok) return adapter
      const sample = adapter.value?.sample
      const id = newSessionId()
      const found = await findFolder(sample ? await samples.copy(sample.project, id) : folder, paths.home)
      if (!found.ok) return found
      const account = chooseAccount(agent, found.value, typed)
      if (!account.ok) return account
      const session = adopt({ id, agent, account: account.value, folder: found.value, mode, model, effort })
      if (!sample && adapter.value) projects.update(session.view().project.folder, { listed: true })
      const first = prompt?.trim() ? prompt : sample?.prompt
      if (first || images?.length) session.submit(first ?? '', images)
      else session.wake()
      await store.settled()
      return ok(session)
    },

    remove,

    async close() {
      for (const unsubscribe of subscriptions) unsubscribe()
      await Promise.all([
        retiring,
        store.unlessStalled(Promise.allSettled(removals)),
        ...[...sessions.values()].map((session) => session.close('quit')),
      ])
    },
  }
}
