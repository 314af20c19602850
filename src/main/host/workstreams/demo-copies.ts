import { readdir, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Paths } from '../../system/paths.ts'
import type { Projects } from '../projects/projects.ts'
import { samplesFolderOf } from '../sessions/sample.ts'
import type { Sessions } from '../sessions/sessions.ts'
import type { Batches } from './batches.ts'

interface DemoCopyNeeds {
  sessions: Sessions
  projects: Projects
  paths: Paths
}

/** By its name and not its whole path, which differs if the data folder is a link. */
const copyOf = (project: string): string => basename(dirname(project))

/**
 * Deletes each copy of the demo project that has no session and no worktree left, with its runs. This is for the host's
 * start, since later a copy may have just been made for a run that is yet to begin.
 */
export async function deleteUnusedDemos({ sessions, projects, paths }: DemoCopyNeeds, batches: Batches): Promise<void> {
  const samples = samplesFolderOf(paths.data)
  const unused = new Set(await readdir(samples).catch(() => []))
  if (unused.size === 0) return
  for (const { folder, project } of sessions.list()) {
    unused.delete(copyOf(folder))
    unused.delete(copyOf(project.folder))
  }
  for (const { repository, workstreams } of batches.records()) {
    if (workstreams.some(({ checkout }) => checkout !== 'none')) unused.delete(copyOf(repository))
  }

  for (const { id, repository } of batches.records()) {
    const runner = unused.has(copyOf(repository)) && batches.get(id)
    if (runner) await batches.forget(runner)
  }
  for (const { folder } of projects.list()) {
    if (unused.has(copyOf(folder))) projects.update(folder, { listed: false, trusted: false })
  }
  for (const name of unused) {
    // One that cannot be deleted now must not keep the host from starting.
    await rm(join(samples, name), { recursive: true, force: true }).catch(() => {})
  }
}
