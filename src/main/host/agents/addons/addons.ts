import { join } from 'node:path'
import type { AddonInfo } from '#core/addons/addon.ts'
import { type AddonAgent, type AddonContents, resolveAddons } from '#core/addons/resolve.ts'
import type { AddonParser, ParserMistake } from '#core/parsers/sandboxed.ts'
import { createSignal } from '#core/signal.ts'
import type { Paths } from '../../../system/paths.ts'
import type { SettingsFile } from '../../../system/settings/settings-file.ts'
import { type Asset, createAssets } from './assets.ts'
import { createAddonsFolder } from './installed.ts'
import { type AddonChanges, manageAddons } from './manage.ts'
import { BUILT_IN_TYPES, REPLACEABLE_TYPES } from './read.ts'

/** The first few tell a parser's author enough. */
const MISTAKES_SHOWN = 3

export interface Addons extends AddonChanges {
  list(): AddonInfo[]
  /** The agent types that the enabled addons declare. */
  agents(): AddonAgent[]
  parserFor(type: string): AddonParser | undefined
  parsers(): AddonParser[]
  /** Lists a mistake among its addon's errors, until the parser is edited. */
  noteMistake(mistake: ParserMistake): void
  /** A compiled file of an addon, by the path that the window asks for. */
  asset(pathname: string): Asset | undefined
  onChange(listener: () => void): () => void
  /** Compiles the addons' window code, and keeps up with every change from now on. */
  follow(): void
  /** Takes in at once what another process has just installed or enabled. */
  catchUp(): Promise<unknown>
  /** In safe mode, no addon is loaded. */
  safeMode(): boolean
  setSafeMode(on: boolean): void
  close(): Promise<void>
}

/** The installed addons. Their agents and parsers are known at once; window code is compiled by `follow`, or up front. */
export async function openAddons(
  paths: Paths,
  settings: SettingsFile,
  { safeMode = false, compile = false } = {},
): Promise<Addons> {
  const changed = createSignal()
  const assets = createAssets()
  const addonsFolder = createAddonsFolder(join(paths.config, 'addons'), {
    onChange: update,
    beforeNew: settings.reload,
  })
  let resolution = resolve([])
  let list: AddonInfo[] = []
  let announced = ''
  /** By the parser's version. */
  const mistakes = new Map<string, string[]>()

  function resolve(contents: AddonContents[]) {
    // Without the settings there is no telling what the user has disabled.
    const paused = safeMode || !settings.known()
    return resolveAddons(contents, {
      settings: settings.current(),
      builtIn: BUILT_IN_TYPES,
      replaceable: REPLACEABLE_TYPES,
      paused,
    })
  }

  function update(): void {
    resolution = resolve(addonsFolder.contents())
    const held = settings.known() ? [] : [`It loads once ${paths.settings} has been mended.`]
    list = assets.serve(resolution.addons).map((info) => {
      const ofParsers = info.parsers.flatMap(({ version = '' }) => mistakes.get(version) ?? [])
      return { ...info, errors: [...new Set([...info.errors, ...ofParsers, ...held])] }
    })
    const before = announced
    announced = JSON.stringify([list, resolution.agents, safeMode])
    if (announced !== before) changed.emit()
  }

  const unsubscribe = settings.onChange(update)
  await addonsFolder.refresh({ compile })
  update()

  return {
    ...manageAddons({ addonsFolder, settings, home: paths.home, resolve }),
    list: (): AddonInfo[] => list,
    agents: (): AddonAgent[] => resolution.agents,
    parserFor: (type: string) => resolution.parsers.get(type),
    parsers: () => [...resolution.parsers.values()],
    noteMistake({ version, text }) {
      const known = mistakes.get(version) ?? []
      if (known.length >= MISTAKES_SHOWN || known.includes(text)) return
      mistakes.set(version, [...known, text])
      update()
    },
    asset: assets.get,
    onChange: changed.subscribe,
    follow: addonsFolder.follow,
    catchUp: () => Promise.all([settings.reload(), addonsFolder.refresh({ compile: true })]),
    safeMode: () => safeMode,
    setSafeMode(on: boolean): void {
      safeMode = on
      update()
    },
    close(): Promise<void> {
      unsubscribe()
      return addonsFolder.close()
    },
  }
}
