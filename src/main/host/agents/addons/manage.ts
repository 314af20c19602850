import { realpath } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import PQueue from 'p-queue'
import { type AddonInfo, agentsToAnnounce, type ParserTarget } from '#core/addons/addon.ts'
import type { AddonContents, Resolution } from '#core/addons/resolve.ts'
import { splitWords } from '#core/command-words.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { TERMINAL } from '#core/session/session.ts'
import type { AddonSettings } from '#core/settings.ts'
import { findFolder, placeInside } from '../../../system/files/folder.ts'
import type { SettingsFile } from '../../../system/settings/settings-file.ts'
import { anchorCommand } from './command.ts'
import { putAddon, refusal, removeAddon } from './install-folder.ts'
import type { AddonsFolder } from './installed.ts'
import { BUILT_IN_TYPES, compileAddon, exists, readAddon } from './read.ts'

interface Dependencies {
  addonsFolder: AddonsFolder
  settings: SettingsFile
  home: string
  /** What would be in use with these addons. */
  resolve(contents: AddonContents[]): Resolution
}

const contains = async (folder: string, path: string) => (await placeInside(folder, path)) !== undefined

/** Only what the addon has now, so that what it gains later is announced too. */
function acknowledging(addon: AddonInfo): AddonSettings {
  const types = agentsToAnnounce(addon)
  return { acknowledged: addon.trusted || undefined, acknowledgedAgents: types.length > 0 ? types : undefined }
}

/** The changes that a person asks for, in the window or on the command line. */
export interface AddonChanges {
  /** What installing a folder would add, and what it would replace. It changes nothing. */
  inspect(folder: string): Promise<Result<{ addon: AddonInfo; replaces?: AddonInfo }>>
  install(folder: string, link: boolean, target?: ParserTarget): Promise<Result<AddonInfo>>
  /** Gives an adapter package the agent whose output it parses. */
  assign(id: string, target: ParserTarget): Promise<Result<void>>
  remove(id: string): Promise<Result<void>>
  enable(id: string, enabled: boolean): Promise<Result<void>>
  /** The user has seen the notice of an addon that was dropped into the folder. */
  acknowledge(id: string): Promise<Result<void>>
}

export function manageAddons({ addonsFolder, settings, home, resolve }: Dependencies): AddonChanges {
  const changes = new PQueue({ concurrency: 1 })

  /** One at a time, each on the folder and the settings as they are now. */
  function change<Args extends unknown[], T>(work: (...args: Args) => Promise<Result<T>>) {
    async function attempt(args: Args): Promise<Result<T>> {
      try {
        await Promise.all([settings.reload(), addonsFolder.refresh({ compile: true })])
        return await work(...args)
      } catch (error) {
        return diskFailure(error)
      }
    }
    return (...args: Args): Promise<Result<T>> => changes.add(() => attempt(args))
  }

  const diskFailure = (error: unknown) => fail(`${addonsFolder.root} could not be changed: ${messageOf(error)}.`)
  const ownSettings = (id: string) => new Map(Object.entries(settings.current().addons)).get(id)

  function find(id: string): Result<Resolution['addons'][number]> {
    const found = resolve(addonsFolder.contents()).addons.find(({ info }) => info.id === id)
    return found ? ok(found) : fail(`There is no addon “${id}”. \`signalbox addon list\` lists them.`)
  }

  async function save(id: string, own: AddonSettings | undefined): Promise<Result<void>> {
    const kept = Object.values(own ?? {}).some((value) => value !== undefined) ? own : undefined
    return JSON.stringify(kept) === JSON.stringify(ownSettings(id)) ? ok() : settings.update(['addons', id], kept)
  }

  async function amend(id: string, fields: AddonSettings): Promise<Result<void>> {
    const found = find(id)
    return found.ok ? save(id, { ...ownSettings(id), ...fields }) : found
  }

  async function readTarget(addon: AddonContents, target: ParserTarget): Promise<Result<AddonSettings>> {
    if (!addon.packaged) return fail(`${addon.name} is not an adapter package, so it cannot be given an agent.`)
    if ('type' in target) {
      const { agents } = settings.current()
      const known = [
        ...BUILT_IN_TYPES.filter((type) => type !== TERMINAL),
        ...Object.keys(agents).filter((type) => agents[type]?.command),
        ...resolve(addonsFolder.contents().filter(({ id }) => id !== addon.id)).agents.map(({ type }) => type),
      ]
      return known.includes(target.type)
        ? ok({ for: target.type, command: undefined })
        : fail(`There is no agent “${target.type}”. Choose one of ${known.join(', ')}, or give a command.`)
    }
    const words = splitWords(target.command)
    if (words.ok && !words.value[0]) return fail('Give the command that starts the agent.')
    const command = words.ok ? await anchorCommand(addon.linkedTo ?? addon.folder, words.value) : words
    return command.ok
      ? ok({ for: undefined, command: command.value })
      : fail(`That command cannot be used: ${command.error}.`)
  }

  async function examine(typed: string) {
    const folder = await findFolder(typed, home)
    if (!folder.ok) return folder
    const contents = await compileAddon(await readAddon(folder.value))
    const installed = resolve(addonsFolder.contents()).addons.find(({ info }) => info.id === contents.id)
    // A folder that only has the same name may be anything, and is not ours to replace. A link holds nothing.
    const same = contents.identified && (installed?.contents.identified || installed?.contents.linkedTo)
    return ok({ contents, installed: same ? installed : undefined })
  }

  async function inspect(typed: string): Promise<Result<{ addon: AddonInfo; replaces?: AddonInfo }>> {
    const examined = await examine(typed)
    if (!examined.ok) return examined
    const { contents, installed } = examined.value
    const others = addonsFolder.contents().filter(({ id }) => id !== contents.id)
    const found = resolve([...others, contents]).addons.find(({ info }) => info.id === contents.id)
    return found
      ? ok({ addon: { ...found.info, unannounced: undefined }, replaces: installed?.info })
      : refusal(contents)
  }

  /** Where an addon goes, or nothing if it is there already. */
  async function destinationFor(source: AddonContents, old?: AddonContents): Promise<Result<string | undefined>> {
    const root = await realpath(addonsFolder.root).catch(() => addonsFolder.root)
    if (dirname(source.folder) === root && addonsFolder.contents().some(({ entry }) => entry === source.entry)) {
      const elsewhere = old && old.entry !== source.entry
      return elsewhere ? fail(`${old.folder} is “${source.id}” already. Remove it, and this one loads.`) : ok(undefined)
    }
    if (await contains(source.folder, root)) {
      return fail(`${source.folder} holds the addons folder itself. Move the addon to a folder of its own.`)
    }
    if (old && !old.linkedTo && (await contains(old.folder, source.folder))) {
      return fail(`${source.folder} is inside the addon that it would replace. Move it out first.`)
    }
    const destination = old?.folder ?? join(addonsFolder.root, source.id)
    if (old || !(await exists(destination))) return ok(destination)
    return fail(`${destination} holds another addon, or a broken one. Rename or remove that folder first.`)
  }

  async function install(typed: string, link: boolean, target?: ParserTarget): Promise<Result<AddonInfo>> {
    const examined = await examine(typed)
    if (!examined.ok) return examined
    const { contents, installed } = examined.value
    if (contents.errors.length > 0) return refusal(contents)
    const destination = await destinationFor(contents, installed?.contents)
    if (!destination.ok) return destination
    const assigned = target ? await readTarget(contents, target) : ok({})
    if (!assigned.ok) return assigned

    // Settings go first, so that a running app never takes this for an addon that was dropped in.
    const { id } = contents
    const [seen] = resolve([contents]).addons
    const before = ownSettings(id)
    const enabled = installed && before?.enabled
    const saved = await save(id, { ...before, ...assigned.value, enabled, ...(seen && acknowledging(seen.info)) })
    if (!saved.ok) return saved
    const placed = destination.value ? await putAddon(contents, destination.value, link).catch(diskFailure) : ok()
    if (!placed.ok) {
      await save(id, before)
      return placed
    }
    await addonsFolder.refresh({ compile: true })
    const found = find(id)
    return found.ok ? ok(found.value.info) : found
  }

  async function assign(id: string, target: ParserTarget): Promise<Result<void>> {
    const found = find(id)
    if (!found.ok) return found
    const assigned = await readTarget(found.value.contents, target)
    return assigned.ok ? amend(id, assigned.value) : assigned
  }

  async function acknowledge(id: string): Promise<Result<void>> {
    const found = find(id)
    return found.ok ? amend(id, acknowledging(found.value.info)) : found
  }

  async function remove(id: string): Promise<Result<void>> {
    const found = find(id)
    if (!found.ok) return found
    await removeAddon(found.value.info.folder)
    await addonsFolder.refresh({ compile: true })
    return save(id, undefined)
  }

  return {
    inspect: change(inspect),
    install: change(install),
    assign: change(assign),
    remove: change(remove),
    enable: change((id: string, enabled: boolean) => amend(id, { enabled: enabled ? undefined : false })),
    acknowledge: change(acknowledge),
  }
}
