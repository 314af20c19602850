import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Checkpoint } from './checkpoints.ts'
import { ask, commitOf, type Git, joinFields, lineOf } from './git.ts'
import type { DeepSnapshot } from './nested.ts'
import { type Repository, withScratchFolder, withScratchIndex } from './repository.ts'
import { changesBetween, GITLINK, type TreeChange, type TreeEntry } from './trees.ts'

/** The reflog entries that move HEAD to a commit that was there before. Every other entry makes its commit. */
const MOVES =
  /^(checkout|reset|clone|branch):|^[^:]*\((start|finish|abort|reset)\)|^(merge|pull)[^:]*: fast-forward|^$/i

/** The commits that this checkout has made since a checkpoint. Missing if its reflog does not reach back that far. */
async function commitsMadeSince(git: Git, head: NonNullable<Checkpoint['head']>): Promise<Set<string> | undefined> {
  const log = await ask(git, 'log', '--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%H %gd %gs')
  const entries = [...(log ?? '').matchAll(/^(\w+) \S*@\{(\d+)\} (.*)$/gm)]
  if (!entries.some(([, commit]) => commit === head.commit)) return undefined
  const made = entries.filter(([, , time, action = '']) => Number(time) >= head.time && !MOVES.test(action))
  return new Set(made.map(([, commit = '']) => commit))
}

/** The newest of the commits that HEAD has gained since a checkpoint and that were made elsewhere. */
async function findIncoming(git: Git, head: NonNullable<Checkpoint['head']>): Promise<string[]> {
  const now = await commitOf(git, 'HEAD')
  const own = now && now !== head.commit ? await commitsMadeSince(git, head) : undefined
  if (!now || !own) return []
  const gained = (await ask(git, 'rev-list', '--parents', now, `^${head.commit}`))?.match(/^.+$/gm) ?? []
  const parentsOf = new Map(gained.map((line) => line.split(' ')).map(([commit = '', ...parents]) => [commit, parents]))
  const reached = new Set([now])
  for (const commit of reached)
    if (own.has(commit)) for (const parent of parentsOf.get(commit) ?? []) reached.add(parent)
  const incoming = [...reached].filter((commit) => parentsOf.has(commit) && !own.has(commit))
  return incoming.length > 1 ? lineOf(await git(['merge-base', '--independent', ...incoming])).split('\n') : incoming
}

/** What changed between two commits, with the files of each submodule that has followed its gitlink. */
async function incomingChanges(git: Git, from: string, to: string, now: DeepSnapshot, top = ''): Promise<TreeChange[]> {
  const prefix = now.parts[0]?.repository.prefix ?? ''
  const changes: TreeChange[][] = []
  for (const { path, before, after } of await changesBetween(git, from, to)) {
    const isGitlink = before?.mode === GITLINK || after?.mode === GITLINK
    const submodule = now.parts.find((part) => prefix + part.path === `${top}${path}/`)
    if (!isGitlink || !before) changes.push([{ path: top + path, before, after }])
    else if (submodule && after && (await commitOf(submodule.repository.git, 'HEAD')) === after.id)
      changes.push(await incomingChanges(git, before.id, after.id, now, `${top}${path}/`).catch(() => []))
  }
  return changes.flat()
}

/** A file that both sides changed. Where their lines collide, or it has none, the incoming side stands. */
async function mergeFile(git: Git, ours: TreeEntry | undefined, { before, after }: TreeChange) {
  if (!ours || !before || !after || ours.id === after.id) return after
  return withScratchFolder(async (scratch) => {
    const files = [ours, before, after].map(({ id }, index) => ({ id, file: join(scratch, `${index}`) }))
    try {
      for (const { id, file } of files) await writeFile(file, await git(['cat-file', 'blob', id]))
      const input = await git(['merge-file', '--stdout', '--theirs', ...files.map(({ file }) => file)])
      return { mode: after.mode, id: lineOf(await git(['hash-object', '-w', '--no-filters', '--stdin'], { input })) }
    } catch {
      return after
    }
  })
}

async function applyCommits(
  repository: Repository,
  checkpoint: Checkpoint,
  from: string,
  to: string,
  now: DeepSnapshot,
) {
  const { git, prefix } = repository
  const changes = await incomingChanges(git, from, to, now)
  const ours = new Map((await changesBetween(git, from, checkpoint.tree)).map((change) => [change.path, change]))
  const entries: string[] = []
  for (const change of changes) {
    const own = ours.get(change.path)
    const entry = own ? await mergeFile(git, own.after, change) : change.after
    entries.push(`${entry ? `${entry.mode} ${entry.id}` : `0 ${change.before?.id}`}\t${change.path}`)
  }
  const tree = await withScratchIndex(repository, async (scratch) => {
    await scratch(['read-tree', checkpoint.tree])
    await scratch(['update-index', '-z', '--index-info'], { input: joinFields(entries) })
    return lineOf(await scratch(['write-tree', '--missing-ok']))
  })
  const changed = new Set(changes.map(({ path }) => path))
  return { ...checkpoint, tree, originals: checkpoint.originals.filter(([path]) => !changed.has(prefix + path)) }
}

/**
 * A checkpoint as it would be if it had been taken after the rebase, merge, pull or switch that has since brought in
 * commits from elsewhere. Their changes are not the session's, to list or to put back.
 */
export async function withIncomingCommits(
  repository: Repository,
  checkpoint: Checkpoint,
  now: DeepSnapshot,
): Promise<Checkpoint> {
  if (!checkpoint.head) return checkpoint
  const known = [checkpoint.head.commit]
  let moved = checkpoint
  for (const commit of await findIncoming(repository.git, checkpoint.head)) {
    const from = await ask(repository.git, 'merge-base', commit, ...known)
    if (from) moved = await applyCommits(repository, moved, from, commit, now)
    known.push(commit)
  }
  return moved
}
