// Puts together what one sandbox can read and write.
import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import type { Footprint } from '#adapters/footprint.ts'
import type { Grant } from '#core/policy/rules.ts'
import type { Workspace } from '#core/project.ts'
import { realPathOf } from '../../../system/files/checkout.ts'
import { isWithin } from '../../../system/files/folder.ts'
import type { Paths } from '../../../system/paths.ts'
import type { FilePlan } from '../../processes/sandbox/plan.ts'
import { uploadsFolder } from '../../projects/files/uploads.ts'
import { AGENT_CONFIG } from '../../projects/trust/agent-config.ts'
import type { GitFiles } from './git-files.ts'
import { BROWSER_PROFILES, CLOUDS, KEYS, RUN_AT_LOGIN, RUN_IN_PROJECT } from './known-places.ts'
import { newRepositoryPaths } from './new-repository.ts'
import { findRepositories } from './repositories-below.ts'

export interface LayoutFacts {
  paths: Paths
  workspace: Workspace
  /** The session's own folder, which may lie below the top of its workspace. */
  folder: string
  /** A command has none. */
  own?: Footprint
  /** Those of all agents. */
  footprints: Footprint[]
  /** The paths in a project that configure the addons' agents. */
  configFiles: string[]
  git: GitFiles
  /** What the user's settings in the agent keep it from reading. */
  alsoHidden: string[]
  alsoReadable: string[]
  caches: string[]
  grants: Grant[]
  /** More folders to write in, for one command. */
  extra: string[]
}

export interface Layout {
  files: FilePlan
  /** The guarded paths that a rule can open. Each is in the workspace. */
  negotiable: string[]
  /** What no rule can open for reading. */
  closed: string[]
}

/** A mount needs the real path, and a report has the path as a program wrote it, so both are listed. */
function bothSpellings(paths: string[]): string[] {
  return [...new Set(paths.map((path) => resolve(path)).flatMap((path) => [path, realPathOf(path)]))]
}

function pathsGranted({ grants, workspace }: LayoutFacts, access: 'read' | 'write'): string[] {
  return grants.flatMap((grant) =>
    grant.kind === 'path' && grant.access === access ? resolve(workspace.folder, grant.path) : [],
  )
}

/** From the session's folder up to the top of its workspace. */
function projectFolders({ folder, workspace }: LayoutFacts): string[] {
  const folders = [workspace.folder]
  for (let each = folder; each !== workspace.folder && isWithin(workspace.folder, each); each = dirname(each))
    folders.push(each)
  return folders
}

/** What configures an agent, an editor or a shell there. */
function settingsIn(folder: string, { configFiles }: LayoutFacts): string[] {
  return [...AGENT_CONFIG, ...configFiles, ...RUN_IN_PROJECT].map((name) => join(folder, name))
}

/** What would later run from another project, which lies in a folder that a rule opens. */
function settingsOfOther(folder: string, facts: LayoutFacts): string[] {
  const steering = existsSync(join(folder, '.git/HEAD')) ? newRepositoryPaths(folder) : [join(folder, '.git')]
  return [...steering, ...settingsIn(folder, facts)]
}

async function writeFirstFiles(facts: LayoutFacts): Promise<void> {
  const writes = (facts.own?.firstFiles ?? []).flatMap(({ path, text }) =>
    projectFolders(facts).map((folder) => writeFile(resolve(folder, path), text, { flag: 'wx' })),
  )
  // Most are there already, or have no folder.
  await Promise.allSettled(writes)
}

function secretsOf({ own, footprints, paths }: LayoutFacts): string[] {
  const placesOf = (footprint?: Footprint) => [...(footprint?.folders ?? []), ...(footprint?.secrets ?? [])]
  const ofOthers = footprints.flatMap(placesOf).filter((path) => !placesOf(own).includes(path))
  const clouds = Object.entries(CLOUDS).flatMap(([name, { folder }]) => (name === own?.cloud ? [] : folder))
  return [...ofOthers, ...[...KEYS, ...BROWSER_PROFILES, ...clouds].map((name) => join(paths.home, name))]
}

/** Only what exists can be made writable or read-only. A folder that cannot be made is simply left out. */
async function makeFolders(facts: LayoutFacts): Promise<void> {
  const { folders = [], settings = [], throwaway = [] } = facts.own ?? {}
  const grantedOutside = facts.grants.flatMap((grant) =>
    grant.kind === 'path' && grant.access === 'write' && isAbsolute(grant.path) ? grant.path : [],
  )
  const wanted = [
    ...folders,
    ...settings.filter((path) => path.endsWith('/')),
    ...throwaway,
    ...facts.caches,
    ...grantedOutside,
    uploadsFolder(facts.paths),
  ]
  await Promise.allSettled(wanted.map((folder) => mkdir(folder, { recursive: true })))
}

export async function layOut(facts: LayoutFacts): Promise<Layout> {
  const { paths, workspace, own, footprints, git, caches, extra } = facts
  await makeFolders(facts)
  await writeFirstFiles(facts)
  const closed = bothSpellings([paths.data, paths.config])
  const isOpenable = (path: string) => !closed.some((root) => isWithin(root, realPathOf(path)))
  const mayWrite = pathsGranted(facts, 'write')
  const mayRead = pathsGranted(facts, 'read').filter(isOpenable)
  const isInProject = (path: string) => isWithin(workspace.folder, path)

  const opened = mayWrite.filter((path) => !isInProject(path) && isOpenable(path))
  const others = (await Promise.all(opened.map((folder) => findRepositories(folder, workspace.folder)))).flat()

  const inHome = RUN_AT_LOGIN.map((name) => join(paths.home, name))
  const agentSettings = footprints.flatMap(({ settings = [], secrets = [] }) => [...settings, ...secrets])
  const fixed = [...(git.guarded ?? []), ...inHome, ...agentSettings, join(paths.config, 'addons')]
  const projectSettings = projectFolders(facts).flatMap((folder) => settingsIn(folder, facts))
  // In the home folder, a project's settings are the user's own.
  const negotiable = workspace.folder === paths.home ? [] : projectSettings
  const stillGuarded = projectSettings.filter((path) => !negotiable.includes(path) || !mayWrite.includes(path))

  const writable = [workspace.folder, ...(git.writable ?? []), ...(own?.folders ?? []), ...caches, ...extra, ...opened]
  const throwaway = ['/tmp', ...(git.throwaway ?? []), ...(own?.throwaway ?? []), join(paths.home, '.npm/_npx')]
  const files: FilePlan = {
    writable: bothSpellings(writable),
    guarded: bothSpellings([...fixed, ...stillGuarded, ...others.flatMap((folder) => settingsOfOther(folder, facts))]),
    hidden: bothSpellings([
      ...closed,
      ...facts.alsoHidden,
      ...secretsOf(facts).filter((path) => !mayRead.includes(path)),
    ]),
    throwaway: process.platform === 'linux' ? bothSpellings(throwaway) : [],
    // An addon's agent runs from its folder. The others may lie in `/tmp` or in the data folder.
    readable: bothSpellings([
      paths.home,
      workspace.project,
      join(paths.config, 'addons'),
      uploadsFolder(paths),
      ...(git.readable ?? []),
      ...facts.alsoReadable,
      ...mayRead,
    ]),
    blockers: git.blockers ?? [],
  }
  // A bare repository is its own project.
  files.readable = files.readable.filter((path) => !files.throwaway.includes(path))
  if (process.platform !== 'linux') files.writable.push(...(own?.throwaway ?? []))
  return { files, negotiable, closed }
}
