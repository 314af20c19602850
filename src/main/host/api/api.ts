import { join } from 'node:path'
import type { AppState, Events } from '#core/contract/contract.ts'
import { withHiddenValues, withStoredValues } from '#core/hidden-values.ts'
import { ok, type Result } from '#core/result.ts'
import { handoffOf } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import type { OpenRequest } from '../../client/requests.ts'
import type { Services } from '../services.ts'
import { addonHandlers } from './addons.ts'
import { artifactHandlers } from './artifacts.ts'
import { builderHandlers } from './builder.ts'
import { changesHandlers } from './changes.ts'
import { composerHandlers } from './composer.ts'
import type { Handlers } from './handlers.ts'
import { handoffHandlers } from './handoff.ts'
import { historyHandlers } from './history.ts'
import { inboxHandlers } from './inbox.ts'
import { searchHandlers } from './search.ts'
import { sessionHandlers } from './sessions.ts'
import { connectTerminals } from './terminals.ts'
import { transcriptHandlers } from './transcript.ts'
import { createTranscriptFeed } from './transcript-feed.ts'
import { serveCalls } from './workstream-calls.ts'
import { workstreamHandlers } from './workstreams.ts'
import { worktreeHandlers } from './worktrees.ts'

export type Send = <Name extends keyof Events>(event: Name, payload: Events[Name]) => void

/** The operations that need Electron, and so are the shell's. */
export type DesktopOperation = 'boot' | 'pickFolder' | 'openLink' | 'exportSession'

export type Api = Awaited<ReturnType<typeof createApi>>

/** Connects the services to a page: its calls to them, and their changes to it. */
export async function createApi(services: Services, send: Send) {
  const { store, settings, catalog, models, rules, addons, sessions, paths } = services
  const feed = createTranscriptFeed((news) => send('transcript', news))
  const terminals = connectTerminals(services, (event) => send('terminal', event))
  const lastViewed = await store.read('lastViewed')
  let selected = (lastViewed.ok && lastViewed.value) || null

  function appState(): AppState {
    return {
      agents: catalog.list().map((agent) => ({ ...agent, models: models.of(agent.id) })),
      settings: withHiddenValues(settings.current()),
      settingsFile: paths.settings,
      rules: rules.list(),
      addons: addons.list(),
      addonsFolder: join(paths.config, 'addons'),
      safeMode: addons.safeMode(),
      home: paths.home,
      problems: [store.problem(), store.warning(), settings.problem(), catalog.problem()].filter(
        (problem) => problem !== undefined,
      ),
    }
  }

  function select(session: string | null): void {
    if (session === null || session === selected) return
    selected = session
    void store.write({ op: 'viewed', session, at: Date.now() })
  }

  // These live as long as the process does.
  for (const onChange of [
    settings.onChange,
    catalog.onChange,
    models.onChange,
    rules.onChange,
    addons.onChange,
    store.onProblem,
    store.onWarning,
  ]) {
    onChange(() => send('app', appState()))
  }
  sessions.onChange((view) => send('session', view))
  sessions.onRemove((id) => send('sessionRemoved', id))

  const handlers: Omit<Handlers, DesktopOperation> = {
    ...sessionHandlers(services),
    ...transcriptHandlers(services, feed),
    ...composerHandlers(services),
    ...addonHandlers(services),
    ...inboxHandlers(services),
    ...handoffHandlers(services),
    ...changesHandlers(services),
    ...artifactHandlers(services, send),
    ...builderHandlers(services),
    ...workstreamHandlers(services, send),
    ...worktreeHandlers(services, send),
    ...historyHandlers(services, send),
    ...searchHandlers(services),
    ...terminals.handlers,
    setSafeMode: ({ on }) => ok(addons.setSafeMode(on)),
    checkAgents: async ({ again }) => ok(await (again ? catalog.check() : catalog.checkOnce())),
    setTheme: ({ theme }) => settings.update(['theme'], theme),
    removeRule: async ({ rule }) => ok(await rules.remove(rule)),
    setEditor: ({ command }) => settings.update(['editor'], command.trim() || undefined),
    setScreenReader: ({ on }) => settings.update(['screenReader'], on),
    setIdleMinutes: ({ minutes }) => settings.update(['idleMinutes'], minutes),
    configureAgent({ agent, settings: edited }) {
      const own = withStoredValues(edited, settings.current().agents[agent])
      if (!own.ok) return own
      const isEmpty = Object.values(own.value).every((value) => value === undefined)
      return settings.update(['agents', agent], isEmpty ? undefined : own.value)
    },
    nextUpdates: () => ok(feed.next()),
    watch({ session }) {
      select(session)
      return ok(feed.watch(session))
    },
  }

  return {
    handlers,
    serveWorkstreams: serveCalls(services),

    titleOf: (session: string) => sessions.list().find(({ id }) => id === session)?.title,

    /** How many sessions a quit would interrupt. */
    atWork(): number {
      const inTerminal = new Set(services.shells.running().map(({ id }) => id))
      const isAtWork = (view: SessionView) =>
        handoffOf(view) || inTerminal.has(view.id) || (view.status !== 'idle' && view.status !== 'failed')
      return sessions.list().filter(isAtWork).length
    },

    /** What addons put on the app's own scheme. A parser is plain text there, so the page could never run it. */
    fileAt({ pathname, searchParams }: URL): { body: string; type: string } | undefined {
      const agent = /^\/api\/adapters\/([\w.-]+)\/ui-parser\.js$/.exec(pathname)?.[1]
      if (agent === undefined) return addons.asset(pathname)
      const parser = addons.parserFor(agent)
      const current = parser && (searchParams.get('version') ?? parser.version) === parser.version
      return current ? { body: parser.source, type: 'text/plain; charset=utf-8' } : undefined
    },

    snapshot() {
      // A page that boots has replaced the one that showed a terminal.
      terminals.hide()
      const stillThere = selected !== null && sessions.get(selected).ok
      return { app: appState(), sessions: sessions.list(), selected: stillThere ? selected : null }
    },

    /** Meets a request from the command line. */
    async open({ session, start }: OpenRequest): Promise<Result<void>> {
      const wanted = start ? await sessions.create(start) : session === undefined ? undefined : sessions.get(session)
      if (!wanted) return ok()
      if (!wanted.ok) return wanted
      const view = wanted.value.view()
      select(view.id)
      send('session', view)
      send('show', view.id)
      return ok()
    },
  }
}
