import { app, nativeTheme } from 'electron'
import type { Boot } from '#core/contract/contract.ts'
import { ok, type Result } from '#core/result.ts'
import { CLOSING } from '../client/reach.ts'
import type { ImportRequest, OpenRequest, OwnerRequest } from '../client/requests.ts'
import { askOwner, serveOwner } from '../client/socket.ts'
import type { Api } from '../host/api/api.ts'
import type { Services } from '../host/services.ts'
import { lockDataFolder } from '../host/store/lock.ts'
import { openStore } from '../host/store/store.ts'
import type { Bundle } from '../system/bundle.ts'
import { appLog } from '../system/diagnostics/app-log.ts'
import type { Paths } from '../system/paths.ts'
import { forgetLastView, saveLastView } from './last-view.ts'
import { connectNotifications, type Notifications } from './notifications.ts'
import { createRescue } from './rescue.ts'
import { vault } from './vault.ts'
import type { MainWindow } from './window.ts'

const WAITING = 'Another Signalbox process is using your data. This window opens as soon as it has finished.'

export type Owner = ReturnType<typeof createOwner>

/** Takes the app from its start to owning the data folder. Each step that fails is tried again by the next `boot`. */
export function createOwner(paths: Paths, bundle: Bundle, window: MainWindow, firstRequest: OpenRequest) {
  let release: (() => Promise<void>) | undefined
  let running: { services: Services; api: Api; notifications: Notifications } | undefined
  let starting: Promise<Result<Api>> | undefined
  let refusal: string | undefined
  let closing = false

  const enterSafeMode = () => running?.services.addons.setSafeMode(true)
  const rescue = createRescue(paths.data, window, {
    enterSafeMode,
    haveWindowCode() {
      const addons = running?.services.addons
      return (
        addons !== undefined && !addons.safeMode() && addons.list().some(({ trusted, enabled }) => trusted && enabled)
      )
    },
  })

  async function show(request: OpenRequest): Promise<Result<unknown>> {
    await app.whenReady()
    window.show()
    const api = await start()
    if (request.safeMode) {
      enterSafeMode()
      rescue.replaceHungPage()
    }
    const opened = api.ok ? await api.value.open(request) : api
    return opened.ok ? ok('shown') : opened
  }

  async function importHistory({ paths }: ImportRequest, abandoned: AbortSignal): Promise<Result<unknown>> {
    const api = await start()
    if (!api.ok) return api
    return ok(running ? await running.services.importer.run(paths, abandoned) : CLOSING)
  }

  async function handle(request: OwnerRequest, abandoned: AbortSignal): Promise<Result<unknown>> {
    if (closing) return ok(CLOSING)
    switch (request.type) {
      case 'open':
        return show(request)
      case 'import':
        return importHistory(request, abandoned)
      case 'workstreams': {
        const api = await start()
        return api.ok ? api.value.serveWorkstreams(request.call, abandoned) : api
      }
    }
  }

  /** Takes the lock, or else hands this launch to the app that has it and leaves. False while a command has it. */
  async function claim(): Promise<Result<boolean>> {
    if (release) return ok(true)
    const locked = lockDataFolder(paths.data)
    if (!locked.ok) return locked
    const lock = locked.value
    if (!lock.held) {
      const answer = await askOwner(paths.data, firstRequest)
      if (answer && !answer.ok) console.error(answer.error)
      if (answer && (!answer.ok || answer.value === 'shown')) app.exit(answer.ok ? 0 : 1)
      return ok(false)
    }
    const serving = serveOwner(paths.data, handle).catch((error) => appLog.error('No socket for commands', error))
    release = async () => {
      await (await serving)?.()
      lock.release()
    }
    return ok(true)
  }

  async function openServices(): Promise<Result<Api>> {
    // Chromium sets variables until it is ready, and a worker thread that reads one meanwhile can crash in glibc.
    await app.whenReady()
    await forgetLastView(paths).catch((error) => appLog.error('The last view was not removed', error))
    // The store's thread loads its code while this one loads the rest.
    const opening = openStore(bundle.script('store-worker'), paths.database)
    const [{ startServices }, { createApi }] = await Promise.all([
      import('../host/services.ts'),
      import('../host/api/api.ts'),
    ])
    const started = await startServices(paths, bundle, { safeMode: firstRequest.safeMode, vault, opening })
    if (!started.ok) {
      appLog.error(started.error)
      starting = undefined
      return started
    }
    const services = started.value
    const applyTheme = () => {
      nativeTheme.themeSource = services.settings.current().theme
    }
    applyTheme()
    services.settings.onChange(applyTheme)
    const api = await createApi(services, window.send)
    const notifications = connectNotifications(services, api, window)
    running = { services, api, notifications }
    void services.catalog.loginEnvironment().then(appLog.hide)
    const opened = await api.open(firstRequest)
    if (!opened.ok) refusal = opened.error
    return ok(api)
  }

  function start(): Promise<Result<Api>> {
    starting ??= openServices()
    return starting
  }

  return {
    api: () => running?.api,
    handlers: () => running?.notifications.handlers,

    /** Gets the store opening while the page loads. A failure is reported when the page boots. */
    async prepare(): Promise<void> {
      const claimed = await claim()
      if (claimed.ok && claimed.value) void start()
    },

    async boot(): Promise<Result<Boot>> {
      const claimed = await claim()
      if (!claimed.ok) return claimed
      if (!claimed.value) return ok({ state: 'waiting', message: WAITING })
      const api = await start()
      if (!api.ok) return api
      await rescue.beforeBoot()
      const boot: Boot = { state: 'ready', ...api.value.snapshot(), refusal }
      refusal = undefined
      return ok(boot)
    },

    async close(): Promise<void> {
      closing = true
      await starting
      const ending = running
      running = undefined
      if (ending) {
        const { services, api, notifications } = ending
        notifications.close()
        const saving = saveLastView(paths, services.store, api.snapshot())
        await saving.catch((error) => appLog.error('The last view was not saved', error))
        await services.close()
      }
      await release?.()
    },
  }
}
