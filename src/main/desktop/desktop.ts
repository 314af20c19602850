import { isDeepStrictEqual } from 'node:util'
import { app, type BrowserWindow, nativeTheme } from 'electron'
import type { AddonInfo } from '#core/addons/addon.ts'
import type { OwnKeys } from '#core/commands.ts'
import { type Activity, type AppState, type Boot, type ShowRequest, TOPICS } from '#core/contract/contract.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { type OpenRequest, sessionToShow } from '../client/open-request.ts'
import type { Fleet } from '../client/routing/fleet.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import type { ServedFile } from './app-protocol.ts'
import type { Router } from './bridge.ts'
import { desktopHandlers } from './handlers.ts'
import { type HostLink, reachHost } from './host-link.ts'
import { connectNotifications, type Notifications } from './notifications.ts'
import { trackPages } from './pages.ts'
import { createRescue } from './rescue.ts'
import { createRouter } from './router.ts'
import { sendTo, type Windows } from './windows.ts'

const WAITING = 'Another Signalbox process is using your data. This window opens as soon as it has finished.'

/** Joins the windows to the host. */
export interface Desktop {
  route: Router
  addonFile(url: URL): Promise<ServedFile | undefined>
  /** Nothing, while there is no host. */
  activity(): Promise<Activity | undefined>
  close(): Promise<void>
}

interface DesktopOptions {
  paths: Paths
  bundle: Bundle
  windows: Windows
  /** What the app was started with. */
  request: OpenRequest
  /** How many sessions need the user has changed. */
  onCount(count: number): void
  /** Is given the user's own keys, whenever they change. */
  onKeys(keys: OwnKeys | undefined): void
}

function withWindowCode({ safeMode, addons }: AppState): AddonInfo[] {
  return safeMode ? [] : addons.filter(({ trusted, enabled }) => trusted && enabled)
}

/** Reaches the host at once, while the first page loads. If that fails, each `boot` tries again. */
export function createDesktop({ paths, bundle, windows, onCount, onKeys, ...launch }: DesktopOptions): Desktop {
  const pages = trackPages(windows)
  let request = launch.request
  let linking: Promise<Result<HostLink | undefined>> | undefined
  let link: HostLink | undefined
  let notifications: Notifications | undefined
  /** How the launch's request went, until a page has shown it. */
  let launched: Result<string | undefined> | undefined
  const booted = new WeakSet<BrowserWindow>()
  let isClosing = false

  const rescue = createRescue(paths.data, windows, {
    enterSafeMode: async () => link?.client.call('setSafeMode', { on: true }),
    withWindowCode: () => (link ? withWindowCode(link.appState()) : []),
  })

  let ownKeys: OwnKeys | undefined
  function applySettings({ settings }: AppState): void {
    nativeTheme.themeSource = settings.theme
    if (isDeepStrictEqual(settings.keys, ownKeys)) return
    ownKeys = settings.keys
    onKeys(ownKeys)
  }

  function show({ session, safeMode }: ShowRequest): void {
    const showing = windows.all().findLast((window) => session !== undefined && pages.sessionIn(window) === session)
    const window = windows.show(showing)
    if (safeMode) rescue.replaceHungPages()
    if (session === undefined) return
    // A page that has not booted yet hears no event, and finds it here.
    pages.setSession(window, session)
    sendTo(window, 'show', session)
  }

  /** A detached host can be killed under the app, which then becomes the host. */
  function startOver(): void {
    if (isClosing) return
    notifications?.close()
    void link?.others.close()
    link = undefined
    linking = undefined
    if (windows.all().length === 0) void ensureLink()
    for (const window of windows.all()) window.reload()
  }

  /** Pages that were open before there was another host. */
  async function routeEveryPage(fleet: Fleet): Promise<void> {
    for (const window of windows.all().filter((each) => booted.has(each))) {
      const connection = link && (await pages.connectionOf(window, link))
      if (connection?.ok) pages.routesOf(window, connection.value, fleet)
    }
  }

  async function makeLink(): Promise<Result<HostLink | undefined>> {
    const reached = await reachHost(paths, bundle, request)
    if (!reached.ok) return reached
    if (reached.value.type === 'busy') return ok(undefined)
    if (reached.value.type === 'handed-over') {
      const { outcome } = reached.value
      if (!outcome.ok) console.error(outcome.error)
      app.exit(outcome.ok ? 0 : 1)
      return ok(undefined)
    }
    link = reached.value.link
    const { client } = link
    applySettings(link.appState())
    client.on('app', applySettings)
    client.on('windowWanted', show)
    void client.closed.then(startOver)
    link.others.onFirstHost(routeEveryPage)
    await link.others.loaded()
    notifications = connectNotifications(link, windows, pages, { onCount, onClick: (session) => show({ session }) })
    launched = await sessionToShow(client, request)
    request = { safeMode: request.safeMode }
    return ok(link)
  }

  async function ensureLink(): Promise<Result<HostLink | undefined>> {
    if (isClosing) return fail('Signalbox is closing.', 'disconnected')
    linking ??= makeLink()
    const attempt = linking
    const linked = await attempt
    if (!link && linking === attempt) linking = undefined
    return linked
  }

  async function boot(window: BrowserWindow): Promise<Result<Boot>> {
    const linked = await ensureLink()
    if (!linked.ok) return linked
    if (!linked.value) return ok({ state: 'waiting', message: WAITING })
    await rescue.beforeBoot(window)
    const connection = await pages.connectionOf(window, linked.value)
    if (!connection.ok) return connection
    await connection.value.call('subscribe', { topics: [...TOPICS] })
    const snapshot = await connection.value.call('snapshot', {})
    if (!snapshot.ok) return snapshot

    booted.add(window)
    const fleet = linked.value.others.fleet()
    if (fleet) pages.routesOf(window, connection.value, fleet)
    const appState = snapshot.value.app
    const lastViewed = fleet?.lastViewed() ?? snapshot.value.lastViewed
    const sessions = [...snapshot.value.sessions, ...linked.value.others.sessions.list()]
    const asked = launched
    launched = undefined
    if (asked?.ok && asked.value !== undefined) pages.setSession(window, asked.value)
    const own = pages.sessionIn(window)
    // Another host may not have listed its sessions yet.
    const isStillThere = own === null || sessions.some(({ id }) => id === own) || fleet?.hostOf(own) !== undefined
    const show = own !== undefined && isStillThere ? own : lastViewed
    const refusal = asked?.ok === false ? asked.error : undefined
    const sessionsJson = JSON.stringify(sessions)
    return ok({ state: 'ready', app: appState, sessionsJson, hosts: fleet?.views() ?? [], show, refusal })
  }

  void ensureLink()

  return {
    route: createRouter({
      boot,
      pages,
      link: () => link,
      handlers: desktopHandlers(windows, pages, paths, bundle),
      onDismiss: (session) => notifications?.acknowledge(session),
    }),

    async addonFile({ pathname, searchParams }) {
      const version = searchParams.get('version') ?? undefined
      const file = await link?.client.call('addonFile', { path: pathname, version })
      return (file?.ok && file.value) || undefined
    },

    async activity() {
      const now = await link?.client.call('activity', {})
      return now?.ok ? now.value : undefined
    },

    async close() {
      isClosing = true
      await linking
      notifications?.close()
      await link?.close()
    },
  }
}
