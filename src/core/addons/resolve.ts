import type { AddonParser } from '../parsers/sandboxed.ts'
import type { AddonSettings, Settings } from '../settings.ts'
import { type AddonInfo, agentsToAnnounce } from './addon.ts'
import type { ManifestAgent } from './manifest.ts'

// biome-ignore lint/suspicious/noTemplateCurlyInString: this is how a manifest writes it
export const ADDON_DIR = '${addonDir}'

export type ParserSource = Pick<AddonParser, 'file' | 'source' | 'version'>

interface WindowCode {
  script: string
  style?: string
  hash: string
}

export interface Contribution extends Omit<ManifestAgent, 'uiParser'> {
  /** Where it was asked for, to begin an error with. */
  field: string
  parser?: ParserSource
}

/** What a folder holds, whatever the settings and the other addons say. What is broken is left out. */
export interface AddonContents extends Pick<AddonInfo, 'id' | 'name' | 'version' | 'folder' | 'linkedTo' | 'trusted'> {
  /** The name of its folder. */
  entry: string
  /** False if the manifest cannot be read, and the folder's name stands in for the id. */
  identified: boolean
  errors: string[]
  /** What has no effect, and stops nothing. */
  warnings: string[]
  contributions: Contribution[]
  /** An adapter package's parser. Settings say what it is for. */
  packaged?: ParserSource
  /** The window code's entry, inside the folder. */
  renderer?: string
  code?: WindowCode
}

export interface AddonAgent extends Omit<ManifestAgent, 'uiParser'> {
  name: string
  command: string[]
}

export interface Resolution {
  /** `code` is set if it should be loaded. */
  addons: { info: AddonInfo; contents: AddonContents; code?: WindowCode }[]
  agents: AddonAgent[]
  parsers: Map<string, AddonParser>
}

export interface Surroundings {
  settings: Pick<Settings, 'agents' | 'addons'>
  builtIn: readonly string[]
  /** The built-in types that give way to an addon's agent, each with its name. */
  replaceable?: ReadonlyMap<string, string>
  /** Nothing is loaded, whatever is enabled. */
  paused: boolean
}

function contributionsOf({ id, name, contributions, packaged }: AddonContents, own: AddonSettings): Contribution[] {
  const type = own.command ? id : own.for
  if (!packaged || !type) return contributions
  return [
    { field: `settings.json: addons.${id}`, type, name, command: own.command, protocol: 'lines', parser: packaged },
  ]
}

const byText = (a: string, b: string) => Number(a > b) - Number(a < b)

/** An id belongs to the folder that is named after it, or else to the first. The others go by their folders' names. */
function withUniqueIds(all: AddonContents[]): AddonContents[] {
  const rank = ({ identified, entry, id }: AddonContents) => (identified ? Number(entry !== id) : 2)
  const owners = new Map<string, AddonContents>()
  const losers: AddonContents[] = []
  for (const addon of all.toSorted((a, b) => rank(a) - rank(b) || byText(a.entry, b.entry))) {
    const owner = owners.get(addon.id)
    if (!owner) owners.set(addon.id, addon)
    else {
      const taken = `addon.json: id: ${owner.folder} is “${addon.id}” already. Remove one, or change its id.`
      const errors = addon.identified ? [taken] : addon.errors
      losers.push({ ...addon, errors, trusted: false, contributions: [], packaged: undefined, code: undefined })
    }
  }
  for (const loser of losers) {
    let id = loser.entry
    while (owners.has(id)) id += '~'
    owners.set(id, { ...loser, id })
  }
  return [...owners.values()].sort((a, b) => byText(a.id, b.id))
}

function describe(
  contents: AddonContents,
  own: AddonSettings,
  wanted: Contribution[],
  replaceable: Surroundings['replaceable'],
): AddonInfo {
  const { id, name, version, folder, linkedTo, trusted, errors, warnings, packaged } = contents
  const agents = wanted
    .filter(({ command }) => command)
    .map(({ type, name = type, protocol }) => ({ type, name, protocol, replaces: replaceable?.get(type) }))
  const hasNewAgent = agentsToAnnounce({ agents }).some((type) => !own.acknowledgedAgents?.includes(type))
  return {
    ...{ id, name, version, folder, linkedTo, trusted },
    enabled: own.enabled ?? true,
    errors: [...errors, ...warnings],
    agents,
    parsers: wanted.filter(({ parser }) => parser).map(({ type, command }) => ({ type, overrides: !command })),
    unassigned: (packaged && wanted.length === 0) || undefined,
    unannounced: (trusted && !own.acknowledged) || hasNewAgent || undefined,
  }
}

/** The agent types that no addon may define, each with what has it. */
function takenTypes(agents: Settings['agents'], builtIn: readonly string[]): Map<string, string> {
  const holders = new Map<string, string>()
  for (const [type, { command }] of Object.entries(agents)) if (command) holders.set(type, 'an agent in your settings')
  for (const type of builtIn) holders.set(type, 'a built-in agent')
  return holders
}

/** Decides what is in use. Where two addons want the same thing, the first by id has it, and the other is told. */
export function resolveAddons(all: AddonContents[], surroundings: Surroundings): Resolution {
  const { settings, builtIn, replaceable, paused } = surroundings
  const addons = withUniqueIds(all).map((contents) => {
    const own = settings.addons[contents.id] ?? {}
    const wanted = contributionsOf(contents, own)
    const info = describe(contents, own, wanted, replaceable)
    const active = info.enabled && !paused
    return { info, contents, code: active ? contents.code : undefined, wanted: active ? wanted : [] }
  })
  const holders = takenTypes(
    settings.agents,
    builtIn.filter((type) => !replaceable?.has(type)),
  )
  const agents: AddonAgent[] = []
  const parsers: Resolution['parsers'] = new Map()

  // Agents come first: an addon may bring a parser for another's.
  const claims = addons
    .flatMap(({ info, wanted }) => wanted.map((contribution) => ({ info, ...contribution })))
    .sort((a, b) => Number(!a.command) - Number(!b.command))
  for (const claim of claims) {
    const { info, field, parser, ...agent } = claim
    const { type, name = type, command } = agent
    const holder = holders.get(type)
    if (command && holder) {
      info.errors.push(`${field}: the type “${type}” is taken by ${holder}. Choose another.`)
      continue
    }
    if (command) {
      holders.set(type, `the addon ${info.id}`)
      const placed = (word: string) => word.replaceAll(ADDON_DIR, () => info.linkedTo ?? info.folder)
      agents.push({ ...agent, name, command: command.map(placed), adapter: agent.adapter && placed(agent.adapter) })
    } else if (!holder && !builtIn.includes(type)) {
      info.errors.push(`${field}: there is no agent “${type}”. Give it a command, or name an agent that exists.`)
    }
    if (!parser) continue
    const rival = parsers.get(type)?.addon
    if (rival) {
      info.errors.push(`${field}: the addon ${rival} has a parser for “${type}” already. Disable one of the two.`)
      continue
    }
    parsers.set(type, { ...parser, agent: type, addon: info.id })
    const listed = info.parsers.find((each) => each.type === type)
    if (listed) listed.version = parser.version
  }
  return { addons, agents, parsers }
}
