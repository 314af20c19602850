import { realpath } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { z } from 'zod'
import type { AgentDefinition } from '#adapters/definition.ts'
import { parseJson } from '#core/json.ts'
import type { SessionRecord } from '#core/session/session.ts'
import type { Store } from '../../store/store.ts'
import { findAgentConfig } from './agent-config.ts'
import { originOf } from './repository-of.ts'

const STATE_KEY = 'trust'

/** Which folders may configure an agent. A repository is trusted as a whole, with its worktrees. Folders are real paths. */
export interface Trust {
  /** The files that these agents would obey in a folder and that the user has not agreed to, as seen from the folder. */
  untrustedFiles(folder: string, agents: string[]): Promise<string[]>
  /** Trusts the folder's repository, and the folders above it that configure these agents. */
  grant(folder: string, agents: string[]): Promise<void>
  /** The folder of the user's own checkout that this one stands for. */
  originOf(folder: string): Promise<string>
}

interface TrustNeeds {
  store: Store
  home: string
  definitionOf(agent: string): AgentDefinition | undefined
  /** The stored sessions, for a store that has no record of trust yet. */
  sessions: SessionRecord[]
}

function readsFolderConfig(agent: AgentDefinition | undefined): agent is AgentDefinition {
  return agent?.conversational === true && agent.bundled === undefined
}

export async function loadTrust({ store, home: typedHome, definitionOf, sessions }: TrustNeeds): Promise<Trust> {
  const home = await realpath(typedHome).catch(() => typedHome)
  const topOf = async (folder: string) => (await originOf(folder, home)).top
  const save = () => store.write({ op: 'state', key: STATE_KEY, value: JSON.stringify([...trusted]) })

  const stored = await store.read('state', STATE_KEY)
  const hasNoRecord = stored.ok && stored.value === undefined
  const storedText = stored.ok ? stored.value : undefined
  const trusted = new Set(z.array(z.string()).safeParse(parseJson(storedText ?? '[]')).data)
  if (hasNoRecord) {
    // Release 0.1.0 took a session in a folder for the user's trust in it.
    const folders = sessions.filter(({ agent }) => readsFolderConfig(definitionOf(agent))).map(({ folder }) => folder)
    for (const top of await Promise.all([...new Set(folders)].map(topOf))) trusted.add(top)
    void save()
  }

  async function configFor(folder: string, types: string[]): Promise<{ path: string; top: string }[]> {
    const agents = types.map(definitionOf).filter(readsFolderConfig)
    if (agents.length === 0) return []
    const moreNames = [...new Set(agents.flatMap(({ configFiles = [] }) => configFiles))]
    const files = await findAgentConfig(folder, home, moreNames)
    return Promise.all(
      files.map(async (file) => ({ path: join(file.folder, file.name), top: await topOf(file.folder) })),
    )
  }

  return {
    async untrustedFiles(folder, agents) {
      const files = await configFor(folder, agents)
      return files.filter(({ top }) => !trusted.has(top)).map(({ path }) => relative(folder, path).replaceAll(sep, '/'))
    },

    async grant(folder, agents) {
      // The user is not asked on behalf of an agent that reads no configuration, so nothing has been agreed to.
      if (!agents.map(definitionOf).some(readsFolderConfig)) return
      trusted.add(await topOf(folder))
      for (const { top } of await configFor(folder, agents)) trusted.add(top)
      await store.unlessStalled(save())
    },

    originOf: async (folder) => (await originOf(folder, home)).folder,
  }
}
