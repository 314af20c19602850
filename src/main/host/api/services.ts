import type { Adapter, AdapterConfig } from '#adapters/adapter.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Bundle } from '../../system/bundle.ts'
import { removeOrphanedScratch } from '../../system/files/scratch.ts'
import type { Paths } from '../../system/paths.ts'
import { openSettings, type SettingsFile } from '../../system/settings/settings-file.ts'
import { type Accounts, createAccounts } from '../agents/accounts/accounts.ts'
import { loadMeters, type Meters } from '../agents/accounts/meters.ts'
import { type Addons, openAddons } from '../agents/addons/addons.ts'
import { type Builder, createBuilder } from '../agents/builder/builder.ts'
import type { FindKeychain } from '../agents/builder/keys.ts'
import { type Catalog, createCatalog } from '../agents/catalog.ts'
import { loadModels, type Models } from '../agents/models.ts'
import { publicAdapter } from '../agents/public-adapter.ts'
import { createImporter, type Importer } from '../history/import/importer.ts'
import { type ChangeMarks, createChangeMarks } from '../projects/changes/change-marks.ts'
import { createTracker, type Tracker } from '../projects/changes/tracker.ts'
import { readCommands } from '../projects/commands.ts'
import { loadFollowed } from '../projects/forge/followed.ts'
import { createPullRequests, type PullRequests } from '../projects/forge/pull-requests.ts'
import { createGitRunner } from '../projects/git/git-runner.ts'
import { loadPortBlocks } from '../projects/port-blocks.ts'
import { loadProjects, type Projects } from '../projects/projects.ts'
import { createTrust, type Trust, trustFoldersOfOldSessions } from '../projects/trust/trust.ts'
import { createForks, type Forks } from '../sessions/forks.ts'
import { createSessionHost } from '../sessions/hosted.ts'
import { type Outcomes, watchOutcomes } from '../sessions/outcomes.ts'
import { createPorts, type Ports } from '../sessions/ports.ts'
import { type Resting, watchResting } from '../sessions/resting.ts'
import { loadRules, type Rules } from '../sessions/rules.ts'
import { createSandboxes } from '../sessions/sandbox/sandboxes.ts'
import { createSessions, type Sessions } from '../sessions/sessions.ts'
import { createSignIns, type SignIns } from '../sessions/sign-ins.ts'
import { createDocks, type Docks } from '../sessions/terminals/docks.ts'
import { createTerminals, type Terminals } from '../sessions/terminals/terminals.ts'
import { openStore, type Store } from '../store/store.ts'
import { createOpinions, type Opinions } from '../workstreams/opinions/opinions.ts'
import { type Overlaps, watchOverlaps } from '../workstreams/overlaps/overlaps.ts'
import { createPlanner, type Planner } from '../workstreams/plan/planner.ts'
import { openWorkstreams, type Workstreams } from '../workstreams/workstreams.ts'
import { logTroubles } from './log-troubles.ts'

/** All that a host runs. Only the contract's handlers see it whole: every other module names the parts that it needs. */
export interface Services {
  paths: Paths
  store: Store
  settings: SettingsFile
  addons: Addons
  builder: Builder
  catalog: Catalog
  accounts: Accounts
  meters: Meters
  signIns: SignIns
  models: Models
  rules: Rules
  sessions: Sessions
  resting: Resting
  terminals: Terminals
  docks: Docks
  ports: Ports
  projects: Projects
  pullRequests: PullRequests
  trust: Trust
  tracker: Tracker
  changeMarks: ChangeMarks
  forks: Forks
  outcomes: Outcomes
  overlaps: Overlaps
  /** An agent type whose runs are sessions of this host. */
  adapter(type: string, credentials?: Omit<AdapterConfig, 'type' | 'agents' | 'host'>): Adapter
  bundle: Bundle
  importer: Importer
  workstreams: Workstreams
  planner: Planner
  opinions: Opinions
  /** Ends every process, then commits what they left. */
  close(): Promise<void>
}

export interface StartOptions {
  safeMode?: boolean
  findKeychain?: FindKeychain
  /** The store, if the caller has begun to open it. */
  opening?: Promise<Result<Store>>
}

/** The caller must hold the lock on the data folder. */
export async function startServices(
  paths: Paths,
  bundle: Bundle,
  { safeMode = false, findKeychain = () => undefined, opening }: StartOptions = {},
): Promise<Result<Services>> {
  const opened = await (opening ?? openStore(bundle, paths.database))
  if (!opened.ok) return opened
  const store = opened.value
  const giveUp = (error: string) => store.close().then(() => fail(error))
  const [stored, storedProjects, storedBlocks, followed] = await Promise.all([
    store.read('sessions'),
    loadProjects(store, paths.home),
    loadPortBlocks(store),
    loadFollowed(store),
  ])
  if (!stored.ok) return giveUp(stored.error)
  if (!storedProjects.ok) return giveUp(storedProjects.error)
  if (!storedBlocks.ok) return giveUp(storedBlocks.error)
  if (!followed.ok) return giveUp(followed.error)
  const projects = storedProjects.value
  const portBlocks = storedBlocks.value
  const storedRules = await loadRules(store, projects)
  if (!storedRules.ok) return giveUp(storedRules.error)
  const rules = storedRules.value
  const [settings, models, meters] = await Promise.all([
    openSettings(paths.settings),
    loadModels(store),
    loadMeters(store),
  ])
  const addons = await openAddons(paths, settings, { safeMode })
  addons.follow()
  const storeParsers = () => store.write({ op: 'parsers', parsers: addons.parsers() })
  void storeParsers()
  addons.onChange(storeParsers)
  store.onParserMistake(addons.noteMistake)
  const builder = createBuilder(paths, settings, findKeychain)
  const catalog = createCatalog(settings, bundle, addons, builder.prepareLaunch)
  const terminals = createTerminals(catalog.loginEnvironment, projects, portBlocks)
  const accounts = createAccounts({ settings, catalog, paths })
  const signIns = createSignIns(accounts, terminals, paths.home)
  const gitRunner = createGitRunner(catalog.loginEnvironment)
  const docks = createDocks(terminals, async (workspace) => (await readCommands(gitRunner.within(workspace))).run)
  const tracker = createTracker(store, catalog.loginEnvironment)
  const changeMarks = createChangeMarks(gitRunner)
  const pullRequests = createPullRequests({
    followed: followed.value,
    askpassScript: bundle.script('askpass'),
    loginEnvironment: catalog.loginEnvironment,
    moreConfigNames: () => catalog.list().flatMap(({ id }) => catalog.adapterOf(id)?.configFiles ?? []),
  })
  const forks = createForks(store)
  const trust = createTrust({ store, projects, home: paths.home, definitionOf: catalog.adapterOf })
  await trustFoldersOfOldSessions({ store, projects, definitionOf: catalog.adapterOf }, stored.value)
  const sandboxes = createSandboxes({ settings, projects, rules, catalog, gitRunner, paths, bundle })
  const sessions = createSessions(stored.value, {
    accounts,
    meters,
    // A conflict agent that waited would hold up every merge into its base. Its workstream waits in its place.
    waitsAtLimits: (session) => workstreams.buildsSpec(session),
    sandboxes,
    projects,
    portBlocks,
    followed: followed.value,
    trust,
    secretVariables: builder.secretVariables,
    forks,
    tracker,
    terminals,
    docks,
    addons,
    store,
    catalog,
    models,
    rules,
    settings,
    paths,
    bundle,
  })
  const ports = createPorts({ portBlocks, sandboxes, sessions, terminals, docks })
  void tracker.moveRefs()
  void removeOrphanedScratch()
  sessions.onRemove(tracker.forget)
  sessions.onRemove(forks.forget)
  sessions.onRemove((id) => pullRequests.followed.set(id, undefined))
  builder.followSessions(sessions)
  logTroubles({ store, sessions, settings })

  const sessionHost = createSessionHost(sessions, catalog, paths.home)
  const adapter: Services['adapter'] = (type, credentials) => publicAdapter(catalog, sessionHost, type, credentials)
  const importer = createImporter({ store, sessions, catalog, settings, paths })
  const resting = watchResting({ sessions, settings })
  const overlaps = watchOverlaps({ sessions, resting, store, catalog, tracker, paths })
  const workstreams = await openWorkstreams(
    {
      store,
      sessions,
      terminals,
      docks,
      projects,
      pullRequests,
      trust,
      catalog,
      addons,
      adapter,
      overlaps,
      accounts,
      forks,
      paths,
    },
    bundle.resources,
  )
  const outcomes = watchOutcomes({ sessions, catalog, tracker, isUnattended: workstreams.isUnattended })
  workstreams.onMerged(outcomes.markReviewed)
  const planner = createPlanner({ store, sessions, catalog, adapter }, workstreams)
  const opinions = createOpinions({ sessions, sessionHost, catalog, tracker, store, workstreams })

  async function close(): Promise<void> {
    settings.close()
    changeMarks.close()
    resting.close()
    await Promise.all([
      pullRequests.close(),
      importer.close(),
      workstreams.close(),
      planner.close(),
      opinions.close(),
      overlaps.close(),
    ])
    const measured = outcomes.close()
    await Promise.all([addons.close(), sessions.close(), docks.closeAll(), signIns.close()])
    await Promise.all([tracker.close(), measured])
    await store.close()
  }

  return ok({
    paths,
    bundle,
    store,
    settings,
    addons,
    builder,
    catalog,
    accounts,
    meters,
    signIns,
    models,
    adapter,
    projects,
    pullRequests,
    trust,
    tracker,
    changeMarks,
    rules,
    forks,
    terminals,
    docks,
    ports,
    sessions,
    resting,
    importer,
    outcomes,
    overlaps,
    workstreams,
    planner,
    opinions,
    close,
  })
}
