// Looks at the machine, the workspace and the agent, to learn what one sandbox must hold.
import { readFile } from 'node:fs/promises'
import type { Footprint } from '#adapters/footprint.ts'
import type { Grant } from '#core/policy/rules.ts'
import type { Workspace } from '#core/project.ts'
import { decodeLeniently } from '../../../system/files/text-file.ts'
import type { Paths } from '../../../system/paths.ts'
import type { SettingsFile } from '../../../system/settings/settings-file.ts'
import { accountsIn } from '../../agents/accounts/folders.ts'
import type { Catalog } from '../../agents/catalog.ts'
import type { Environment } from '../../processes/environment.ts'
import type { GitRunner } from '../../projects/git/git-runner.ts'
import { findGitFiles } from './git-files.ts'
import { CLOUDS } from './known-places.ts'
import { type Layout, layOut } from './layout.ts'
import { findModelSites } from './model-sites.ts'
import { findPackageNeeds } from './package-managers.ts'
import { hiddenOnlyByMount, type PinnedHome, pinHome } from './pinned-home.ts'
import { type StaleFiles, watchStaleFiles } from './stale-files.ts'

/** What is to be confined. */
export interface Occupant {
  /** A command has none. */
  agent?: { id: string; args: string[] }
  env: Environment
  /** More folders to write in. */
  writable?: string[]
  /** What it may read, although that lies in a hidden folder. */
  readable?: string[]
}

export interface Survey {
  workspace: string
  layout: Layout
  /** Reachable with no question. */
  sites: string[]
  needlessSites: string[]
  needlessAtStart: string[]
  /** Parts of paths that the agent's own program tries to write as it runs, which is no step's doing. */
  housekeeping: string[]
  withheldVariables: string[]
  home?: PinnedHome
  stale: StaleFiles
  /** The sandbox sees these wrongly once they are made or replaced from outside. */
  fragile: string[]
}

export interface SurveyNeeds {
  catalog: Pick<Catalog, 'list' | 'adapterOf' | 'definitions' | 'addedConfigFiles' | 'loginEnvironment'>
  settings: Pick<SettingsFile, 'current'>
  gitRunner: GitRunner
  paths: Paths
}

interface Place {
  workspace: Workspace
  folder: string
  grants: Grant[]
}

/** What its adapter knows of an agent, and what the user's settings add. */
function footprintOf(id: string, env: Environment, { catalog, paths }: SurveyNeeds): Footprint {
  const home = env.HOME || paths.home
  const known = catalog.adapterOf(id)?.footprint?.(env, home) ?? { folders: [], sites: [] }
  const { stateFolders = [], modelHosts = [] } = catalog.definitions()[id] ?? {}
  const folders = stateFolders.map((folder) => folder.replace(/^~/, () => home))
  return { ...known, folders: [...known.folders, ...folders], sites: [...known.sites, ...modelHosts] }
}

/** Each agent's, where the settings put it and where it is by default, and each account's: the user may be signed in to all. */
async function allFootprints(needs: SurveyNeeds): Promise<Footprint[]> {
  const { catalog, settings, paths } = needs
  const login = await catalog.loginEnvironment()
  const ofAccounts = accountsIn(settings.current(), paths.home).flatMap(({ agent, folder }) => {
    const variable = catalog.adapterOf(agent)?.ownTerminal?.history.home.variable
    return variable ? footprintOf(agent, { [variable]: folder }, needs) : []
  })
  const ofAgents = catalog
    .list()
    .flatMap(({ id }) => [
      footprintOf(id, {}, needs),
      footprintOf(id, { ...login, ...catalog.definitions()[id]?.env }, needs),
    ])
  return [...ofAgents, ...ofAccounts]
}

async function hiddenByOwnLimits(limits: Footprint['ownLimits']): Promise<string[]> {
  return limits ? limits.hiddenBy(await readFile(limits.file).then(decodeLeniently, () => '')) : []
}

export async function takeSurvey(
  { agent, env, writable = [], readable = [] }: Occupant,
  place: Place,
  needs: SurveyNeeds,
): Promise<Survey> {
  const { gitRunner, paths } = needs
  const { workspace } = place
  const own = agent && footprintOf(agent.id, env, needs)
  const [others, git, packages, alsoHidden, modelSites] = await Promise.all([
    allFootprints(needs),
    findGitFiles(gitRunner.at(workspace.folder), workspace, paths.home),
    findPackageNeeds(env, env.HOME || paths.home),
    hiddenByOwnLimits(own?.ownLimits),
    agent && own ? findModelSites(own, env, agent.args) : [],
  ])
  const footprints = own ? [own, ...others] : others
  const layout = await layOut({
    ...place,
    paths,
    own,
    footprints,
    configFiles: needs.catalog.addedConfigFiles(),
    git,
    alsoHidden,
    caches: packages.caches,
    extra: writable,
    alsoReadable: readable,
  })
  const [home, stale] = await Promise.all([
    pinHome(paths.home, layout.files),
    watchStaleFiles(gitRunner.at(workspace.folder), workspace.folder, layout.files.guarded),
  ])
  const otherClouds = Object.entries(CLOUDS).filter(([name]) => name !== own?.cloud)
  return {
    workspace: workspace.folder,
    layout,
    sites: [...modelSites, ...packages.sites],
    needlessSites: own?.needlessSites ?? [],
    needlessAtStart: own?.needlessAtStart ?? [],
    housekeeping: [...(own?.housekeeping ?? []), ...(env.NODE_COMPILE_CACHE ? [env.NODE_COMPILE_CACHE] : [])],
    withheldVariables: otherClouds.flatMap(([, { variables }]) => variables),
    home,
    stale,
    fragile: [...(git.copies ?? []), ...hiddenOnlyByMount(layout.files, home)],
  }
}
