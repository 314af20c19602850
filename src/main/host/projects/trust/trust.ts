import { join, relative, sep } from 'node:path'
import type { AgentDefinition } from '#adapters/definition.ts'
import type { SessionRecord } from '#core/session/session.ts'
import { realPathOf } from '../../../system/files/checkout.ts'
import type { Store } from '../../store/store.ts'
import type { Projects } from '../projects.ts'
import { findAgentConfig } from './agent-config.ts'

/** Which folders may configure an agent. A project is trusted as a whole, with its worktrees. Folders are real paths. */
export interface Trust {
  /** The files that these agents would obey in a folder and that the user has not agreed to, as seen from the folder. */
  untrustedFiles(folder: string, agents: string[]): Promise<string[]>
  /** Trusts the folder's project, and the folders above it that configure these agents. */
  grant(folder: string, agents: string[]): Promise<void>
}

interface TrustNeeds {
  store: Store
  projects: Projects
  home: string
  definitionOf(agent: string): AgentDefinition | undefined
}

interface ConfigFile {
  path: string
  /** The folder of the project that it is in. */
  project: string
}

function readsFolderConfig(agent: AgentDefinition | undefined): agent is AgentDefinition {
  return agent?.conversational === true && agent.bundled === undefined
}

/** Release 0.1.0 took a session in a folder for the user's trust in it. This records that trust, once. */
export async function trustFoldersOfOldSessions(
  { store, projects, definitionOf }: Omit<TrustNeeds, 'home'>,
  sessions: SessionRecord[],
): Promise<void> {
  const isDue = await store.read('isUpgradeDue', 'trust-session-folders')
  if (!isDue.ok || !isDue.value) return
  const trusting = sessions.filter(({ agent }) => readsFolderConfig(definitionOf(agent)))
  // Both go into one commit, and no later than the first new session, which must grant nothing.
  void projects.trust(trusting.map(({ workspace }) => projects.workspace(workspace).project))
  void store.write({ op: 'upgrade-done', task: 'trust-session-folders' })
}

export function createTrust({ store, projects, home, definitionOf }: TrustNeeds): Trust {
  const realHome = realPathOf(home)

  /** Asks the disk each time and not the records, since another repository may have taken a folder's place. */
  async function configFor(folder: string, types: string[]): Promise<ConfigFile[]> {
    const agents = types.map(definitionOf).filter(readsFolderConfig)
    if (agents.length === 0) return []
    const moreNames = [...new Set(agents.flatMap(({ configFiles = [] }) => configFiles))]
    const files = await findAgentConfig(folder, realHome, moreNames)
    return files.map((file) => ({
      path: join(file.folder, file.name),
      project: projects.findProjectFolder(file.folder),
    }))
  }

  return {
    async untrustedFiles(folder, agents) {
      const files = await configFor(folder, agents)
      const untrusted = files.filter(({ project }) => !projects.isTrusted(project))
      return untrusted.map(({ path }) => relative(folder, path).replaceAll(sep, '/'))
    },

    async grant(folder, agents) {
      // The user is not asked on behalf of an agent that reads no configuration, so nothing has been agreed to.
      if (!agents.map(definitionOf).some(readsFolderConfig)) return
      const files = await configFor(folder, agents)
      const folders = [projects.findProjectFolder(folder), ...files.map(({ project }) => project)]
      await store.unlessStalled(projects.trust(folders))
    },
  }
}
