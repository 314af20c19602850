import { join } from 'node:path'
import type { AddonInfo } from '#core/addons/addon.ts'
import { type AddonAgent, type AddonContents, resolveAddons } from '#core/addons/resolve.ts'
import { createSignal } from '#core/signal.ts'
import type { Paths } from '../../../system/paths.ts'
import type { SettingsFile } from '../../../system/settings/settings-file.ts'
import { createAssets } from './assets.ts'
import { createShelf } from './installed.ts'
import { manageAddons } from './manage.ts'
import { BUILT_IN_TYPES } from './read.ts'

export type Addons = Awaited<ReturnType<typeof openAddons>>

/** The installed addons. Their agents and parsers are known at once; window code is compiled by `follow`, or up front. */
export async function openAddons(paths: Paths, settings: SettingsFile, { safeMode = false, compile = false } = {}) {
  const changed = createSignal()
  const assets = createAssets()
  const shelf = createShelf(join(paths.config, 'addons'), { onChange: update, beforeNew: settings.reload })
  let resolution = resolve([])
  let list: AddonInfo[] = []
  let announced = ''

  function resolve(contents: AddonContents[]) {
    // Without the settings there is no telling what the user has disabled.
    const paused = safeMode || !settings.known()
    return resolveAddons(contents, { settings: settings.current(), builtIn: BUILT_IN_TYPES, paused })
  }

  function update(): void {
    resolution = resolve(shelf.contents())
    const held = settings.known() ? [] : [`It loads once ${paths.settings} has been mended.`]
    list = assets.serve(resolution.addons).map((info) => ({ ...info, errors: [...info.errors, ...held] }))
    const before = announced
    announced = JSON.stringify([list, resolution.agents, safeMode])
    if (announced !== before) changed.emit()
  }

  const unsubscribe = settings.onChange(update)
  await shelf.refresh({ compile })
  update()

  return {
    ...manageAddons({ shelf, settings, home: paths.home, resolve }),
    list: (): AddonInfo[] => list,
    agents: (): AddonAgent[] => resolution.agents,
    parserFor: (type: string) => resolution.parsers.get(type),
    asset: assets.get,
    onChange: changed.subscribe,
    follow: shelf.follow,
    /** Takes in at once what another process has just installed or enabled. */
    catchUp: () => Promise.all([settings.reload(), shelf.refresh({ compile: true })]),
    safeMode: () => safeMode,
    setSafeMode(on: boolean): void {
      safeMode = on
      update()
    },
    close(): Promise<void> {
      unsubscribe()
      return shelf.close()
    },
  }
}
