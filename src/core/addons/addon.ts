/** An addon as the window and the command line see it. */
export interface AddonInfo {
  id: string
  name: string
  version?: string
  /** Its folder under `addons`. */
  folder: string
  /** Where that folder leads, if it is a link. */
  linkedTo?: string
  enabled: boolean
  /** Each names a file, and a line or a field. What is broken does not load; other addons do. */
  errors: string[]
  /** It has code that runs in the window, with the user's full power. */
  trusted: boolean
  /** Paths on the app's own origin, new after each edit. Set only while that code should be loaded. */
  renderer?: { script: string; style?: string }
  /** `replaces` is the name of the built-in agent whose type it takes. */
  agents: { type: string; name: string; protocol: 'lines' | 'acp' | 'adapter' | 'terminal'; replaces?: string }[]
  /** `version` is a hash of the source, set only while this is the parser in use for that agent type. */
  parsers: { type: string; overrides: boolean; version?: string }[]
  /** An adapter package whose parser the user has yet to give an agent. */
  unassigned?: boolean
  /** It appeared in the folder without being installed, and the user has not yet been told. */
  unannounced?: boolean
}

/** What an adapter package's parser is for: an agent type that exists, or a new agent with this command. */
export type ParserTarget = { type: string } | { command: string }

export const hasAdapter = ({ agents }: AddonInfo): boolean => agents.some(({ protocol }) => protocol === 'adapter')

/** The types of its agents that the user must be told of. */
export function agentsToAnnounce({ agents }: Pick<AddonInfo, 'agents'>): string[] {
  return agents.filter(({ protocol, replaces }) => protocol === 'adapter' || replaces).map(({ type }) => type)
}

/** A sentence for each built-in agent whose place it takes. */
export function describeReplacements({ agents }: AddonInfo): string[] {
  return agents.flatMap(({ type, replaces }) => (replaces ? `It replaces the built-in ${replaces} (${type}).` : []))
}

export const RUNS_CODE =
  'Its adapter is code that runs with your rights, and the policy sees only the steps that it asks about. Use it only if you trust its author.'
