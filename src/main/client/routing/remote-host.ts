import { join } from 'node:path'
import type { Duplex } from 'node:stream'
import type { DocumentFormat, ImportStatus } from '#core/contract/history.ts'
import type { HostSnapshot, HostStatus, HostView } from '#core/contract/hosts.ts'
import type { CredentialPrompt } from '#core/forge/pull-request.ts'
import { onHost, withoutHost } from '#core/hosts.ts'
import type { Dismissed } from '#core/inbox/items.ts'
import { fail, messageOf, ok, type Reply, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import type { HostSettings } from '#core/settings.ts'
import { createSignal } from '#core/signal.ts'
import { oneLine } from '#core/text.ts'
import type { Overlap } from '#core/worktrees/overlap.ts'
import { writeAtomically } from '../../system/files/text-file.ts'
import type { Client } from '../client.ts'
import { wholeOutput } from '../remote/relayed-output.ts'
import { expectationsOf } from '../remote/remote-client.ts'
import { type KeptMessages, openKeptMessages } from './kept-messages.ts'
import { byId, forgetLastKnown, readLastKnown, writeLastKnown } from './last-known.ts'
import { keepConnected, type Means, type Reconnector } from './reconnect.ts'

/** After a crash the sidebar may be this stale, until the host is reached. */
const SAVE_MS = 5000
/** Each is a banner, and a host must not be able to cover the window. */
const SHOWN_PROBLEMS = 2
const PROBLEM_CHARS = 400

/** A host on another machine, as the desktop holds it. All its ids and folders have its name before them. */
export interface RemoteHost extends Pick<Reconnector, 'tryNow'> {
  name: string
  view(): HostView
  isConnected(): boolean
  /** Is called when it has become connected, and when it no longer is. */
  onReach(listener: () => void): () => void
  /** Unless it is connected, each session is marked as unreachable. */
  snapshot(): HostSnapshot
  session(id: string): SessionView | undefined
  /** Another connection, for a page. */
  connect(): Promise<Reply<Client>>
  /** What a call gives while it is not connected. */
  unreachable(): Reply<never>
  messages: KeptMessages
  /** Once the user declines a question of that host, its next ones are declined unseen, or it could block the window. */
  answer(prompt: string, text: string | null): Promise<Result<void>>
  /** The user has started something that may ask, so its questions are shown again. */
  expectQuestions(): void
  setDismissed(dismissed: Dismissed): void
  dial(authority: string): Promise<Reply<Duplex>>
  saveExport(session: string, format: DocumentFormat, file: string): Promise<Result<void>>
  /** With `forget`, this machine's copy of its lists goes too. Work there goes on either way. */
  close(options?: { forget: boolean }): Promise<void>
}

export interface HostListeners {
  onView(): void
  onSession(session: SessionView): void
  onSessionRemoved(id: string): void
}

/** Reads what was last known of a host, and starts to connect. */
export async function openRemoteHost(
  name: string,
  settings: HostSettings,
  means: Means & { data: string },
  { onView, onSession, onSessionRemoved }: HostListeners,
): Promise<RemoteHost> {
  const knownFile = join(means.data, 'hosts', name, 'last-known.json')
  const expectations = expectationsOf(name, (own) => onHost(name, own))
  const reached = createSignal()
  const known = await readLastKnown(knownFile)
  const messages = await openKeptMessages(join(means.data, 'hosts', name, 'messages.json'), () => link.client(), onView)
  let status: HostStatus = { state: 'connecting' }
  let overlaps: Overlap[] = []
  let importStatus: ImportStatus = { state: 'none' }
  let signInPrompts: CredentialPrompt[] = []
  let gitPrompts: CredentialPrompt[] = []
  let isDeclining = false
  let saveTimer: NodeJS.Timeout | undefined
  let saving = Promise.resolve()

  const isConnected = () => status.state === 'connected'

  function unreachable(): Reply<never> {
    const why = status.state === 'unreachable' ? `is unreachable. ${status.problem}` : 'is not connected yet.'
    return fail(`${name} ${why}`, 'disconnected')
  }

  function save(): void {
    clearTimeout(saveTimer)
    saveTimer = undefined
    saving = saving.then(() => writeLastKnown(knownFile, known))
  }

  function saveSoon(): void {
    saveTimer ??= setTimeout(save, SAVE_MS)
  }

  function putSession(session: SessionView): void {
    known.sessions.set(session.id, session)
    onSession(session)
  }

  function removeSession(id: string): void {
    if (known.sessions.delete(id)) onSessionRemoved(id)
  }

  async function answerGit(prompt: string, text: string | null): Promise<Result<void>> {
    return link.client()?.call('answerCredential', { prompt: withoutHost(prompt), text }) ?? unreachable()
  }

  function takeGitPrompts(prompts: CredentialPrompt[]): void {
    gitPrompts = isDeclining ? [] : prompts.map((each) => ({ ...each, host: name }))
    if (isDeclining) for (const { id } of prompts) void answerGit(id, null)
  }

  function follow(client: Client): void {
    client.on('session', putSession)
    client.on('sessionRemoved', removeSession)
    client.on('batch', (batch) => known.batches.set(batch.id, batch))
    client.on('batchRemoved', (id) => known.batches.delete(id))
    client.onAny((event) => {
      saveSoon()
      if (event.name === 'app') known.app = event.payload
      else if (event.name === 'overlaps') overlaps = event.payload
      else if (event.name === 'importStatus') importStatus = event.payload
      else if (event.name === 'credentialPrompts') takeGitPrompts(event.payload)
      else return
      onView()
    })
  }

  /** All is asked at once, and each answer is taken as it comes: an event that follows it is the newer. */
  async function catchUp(client: Client): Promise<Result<void>> {
    async function take<Value>(asking: Promise<Reply<Value>>, use: (value: Value) => void): Promise<Reply<Value>> {
      const reply = await asking
      if (reply.ok) use(reply.value)
      return reply
    }
    follow(client)
    const replies = await Promise.all([
      client.call('subscribe', { topics: ['app', 'sessions', 'workstreams', 'imports', 'credentials'] }),
      take(client.call('appState', {}), (app) => Object.assign(known, { app })),
      take(client.call('listSessions', {}), (sessions) => {
        const present = byId(sessions)
        for (const id of [...known.sessions.keys()]) if (!present.has(id)) removeSession(id)
        sessions.forEach(putSession)
      }),
      take(client.call('listBatches', {}), (batches) => Object.assign(known, { batches: byId(batches) })),
      take(client.call('dismissedFailures', {}), (dismissed) => Object.assign(known, { dismissed })),
      take(client.call('listOverlaps', {}), (all) => {
        overlaps = all
      }),
      take(client.call('importStatus', {}), (now) => {
        importStatus = now
      }),
    ])
    saveSoon()
    return replies.find((reply) => !reply.ok) ?? ok()
  }

  const link: Reconnector = keepConnected(settings, expectations, means, {
    catchUp,
    onStatus(next) {
      const wasConnected = isConnected()
      status = next
      if (isConnected()) messages.flush()
      else gitPrompts = []
      if (wasConnected !== isConnected()) reached.emit()
      onView()
    },
    onPrompts(prompts) {
      signInPrompts = prompts.map((each) => ({ ...each, id: onHost(name, each.id), host: name, isSignIn: true }))
      onView()
    },
  })

  const marked = (session: SessionView) => (isConnected() ? session : { ...session, unreachable: true })

  return {
    name,
    messages,
    isConnected,
    unreachable,
    tryNow: link.tryNow,
    onReach: reached.subscribe,
    session: (id) => known.sessions.get(id),
    snapshot: () => ({
      host: name,
      sessions: [...known.sessions.values()].map(marked),
      batches: [...known.batches.values()],
    }),
    dial: async (authority) => link.tunnel()?.dial(authority) ?? unreachable(),

    view() {
      const { app, dismissed } = known
      const own = app && {
        agents: app.agents,
        settings: { sandbox: app.settings.sandbox, agents: app.settings.agents, builder: app.settings.builder },
        projects: app.projects,
        accounts: app.accounts,
        meters: app.meters,
        rules: app.rules,
        home: app.home,
        problems: isConnected()
          ? app.problems.slice(0, SHOWN_PROBLEMS).map((each) => oneLine(each, PROBLEM_CHARS))
          : [],
      }
      const prompts = [...signInPrompts, ...gitPrompts]
      return { name, settings, status, own, overlaps, dismissed, importStatus, prompts, kept: messages.list() }
    },

    async connect() {
      const connected = await link.tunnel()?.connect('app', expectations)
      if (!connected) return unreachable()
      return connected.ok ? { ok: true, value: connected.value.client } : connected
    },

    async answer(prompt, text) {
      if (signInPrompts.some(({ id }) => id === prompt)) return link.answer(withoutHost(prompt), text)
      const answered = answerGit(prompt, text)
      if (text === null) isDeclining = true
      takeGitPrompts(gitPrompts.filter(({ id }) => id !== prompt))
      onView()
      return answered
    },

    expectQuestions() {
      isDeclining = false
    },

    setDismissed(dismissed) {
      known.dismissed = dismissed
      saveSoon()
      onView()
    },

    async saveExport(id, format, file) {
      const running = await link.tunnel()?.run({ command: 'export', request: { id, format }, host: name })
      if (!running?.ok) return running ?? unreachable()
      return writeAtomically(file, wholeOutput(running.value)).then(
        () => ok(),
        (error) => fail(`The export failed. ${messageOf(error)}`),
      )
    },

    async close(options) {
      await link.close()
      if (saveTimer) save()
      await Promise.all([saving, messages.saved()])
      if (options?.forget) await forgetLastKnown(knownFile)
    },
  }
}
