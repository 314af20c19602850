import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { commitOf, fieldsOf, type Git, joinFields, lineOf } from '../projects/git/git.ts'
import { readStatus } from '../projects/git/status.ts'
import { filesWithMarkers, unmergedFiles } from './worktree.ts'

/** Beside git's own record of the merge, so that it outlasts a restart and goes with the worktree. */
const NOTE = 'SIGNALBOX_UNCOMMITTED'

const SIDES = ['HEAD', 'MERGE_HEAD']

const noteOf = async (git: Git) => join(lineOf(await git(['rev-parse', '--absolute-git-dir'])), NOTE)

/** Notes the files that are uncommitted as a commit is about to be merged. Git merges none of them. */
export async function noteUncommitted(git: Git, incoming: string): Promise<void> {
  const paths = (await readStatus({ git })).map(({ path }) => path)
  await writeFile(await noteOf(git), joinFields([incoming, ...paths]))
}

/** The files that were uncommitted before the open merge began. Of a merge that someone else began, none is known. */
export async function uncommittedBefore(git: Git): Promise<string[]> {
  const [incoming, ...paths] = await readFile(await noteOf(git)).then(fieldsOf, () => [])
  return incoming === (await commitOf(git, 'MERGE_HEAD')) ? paths : []
}

/** The files with conflict markers. Git forgets a conflict once it is staged, so all that differ from both sides count. */
export async function filesStillMarked(git: Git): Promise<string[]> {
  const suspects = new Set(await unmergedFiles(git))
  if (await commitOf(git, 'MERGE_HEAD')) {
    const differing = async (side: string) =>
      fieldsOf(await git(['diff-index', '-z', '--name-only', '--ignore-submodules=dirty', side, '--']))
    const [ours, theirs] = await Promise.all([differing('HEAD'), differing('MERGE_HEAD')])
    const notTheirs = new Set(theirs)
    for (const path of ours) if (notTheirs.has(path)) suspects.add(path)
    for (const path of await uncommittedBefore(git)) suspects.delete(path)
  }
  return filesWithMarkers(git, [...suspects], SIDES)
}
