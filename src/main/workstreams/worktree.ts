import { existsSync } from 'node:fs'
import { realpath, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import type { Job, Workstream } from '#core/workstreams/job.ts'
import { nameFiles as nameSome } from '#core/worktrees/overlap.ts'
import { fieldsOf, type Git, lineOf } from '../git/git.ts'
import { ask, commitOf, type Gits, isAncestor, literal } from './gits.ts'
import { stageAll } from './preparation.ts'

const STATUS = ['status', '--porcelain=v2', '-z', '--branch', '--untracked-files=normal', '--no-renames']
const MARKER = '^(<{7}|={7}|>{7}|[|]{7})([[:space:]]|$)'

/** No workstream's folder starts with `_`. */
export const mergeFolderOf = (job: Job): string => join(job.folder, '_merge')

export const isCheckout = (folder: string): boolean => existsSync(join(folder, '.git'))

export const nameFiles = (files: string[]): string => nameSome({ files, total: files.length })

export async function isListed(git: Git, folder: string): Promise<boolean> {
  const lines = lineOf(await git(['worktree', 'list', '--porcelain'])).split('\n')
  const real = await realpath(folder).catch(() => folder)
  return lines.some((line) => line.startsWith('worktree ') && resolve(line.slice('worktree '.length)) === real)
}

/** Makes a worktree in a folder of Signalbox's own where nobody has worked: a kill may have left half of one. */
export async function addWorktree(git: Git, folder: string, ...what: string[]): Promise<void> {
  await rm(folder, { recursive: true, force: true })
  // Not `prune`, which would also forget the user's worktrees on a disk that is not mounted.
  if (await isListed(git, folder)) await git(['worktree', 'remove', '--force', '--force', folder])
  await git(['worktree', 'add', '--quiet', folder, ...what])
}

export const unmergedFiles = async (git: Git): Promise<string[]> => [
  ...new Set(fieldsOf(await git(['ls-files', '-z', '--unmerged'])).map((entry) => entry.replace(/^.*?\t/, ''))),
]

/** A file's lines that look like conflict markers: in a commit, or else on the disk. */
async function markerLines(git: Git, file: string, ...commit: string[]): Promise<string[]> {
  const bare = ['--no-color', '--no-line-number', '--no-column', '-h']
  const found = await ask(git, 'grep', ...bare, '-IE', MARKER, ...commit, '--', literal(file))
  return found?.split('\n').map((line) => line.trimEnd()) ?? []
}

/**
 * Those of the files with a marker that the two sides do not account for, as they do for a document's `=======`.
 * Each spelling is counted by itself, or a few such headings would make up for a whole conflict.
 */
export async function filesWithMarkers(git: Git, files: string[], sides: string[]): Promise<string[]> {
  const marked: string[] = []
  for (const file of files) {
    const lines = await markerLines(git, file)
    if (lines.length === 0) continue
    const inherited = (await Promise.all(sides.map((side) => markerLines(git, file, side)))).flat()
    const [now, before] = [Map.groupBy(lines, String), Map.groupBy(inherited, String)]
    if ([...now].some(([line, { length }]) => length > (before.get(line)?.length ?? 0))) marked.push(file)
  }
  return marked
}

/** An agent may have made a branch of its own. Any other branch is not Signalbox's to commit on. */
async function returnToBranch(git: Git, { branch, worktree }: Workstream): Promise<void> {
  const tip = await commitOf(git, `refs/heads/${branch}`)
  if (tip && !(await isAncestor(git, tip, 'HEAD')))
    throw new Error(`Its worktree has left its branch. Run “git switch ${branch}” in ${worktree}, then try again.`)
  await git(['checkout', '--quiet', '-B', branch])
}

/** Commits all that a workstream's worktree holds, and gives the tip of its branch. */
export async function commitWork(gits: Gits, workstream: Workstream, message: string): Promise<string> {
  const git = gits.at(workstream.worktree)
  const [status, merging] = await Promise.all([git(STATUS).then(fieldsOf), commitOf(git, 'MERGE_HEAD')])
  const header = (name: string) => status.find((line) => line.startsWith(`# branch.${name} `))?.split(' ')[2]
  const marked = status.some((line) => line.startsWith('u '))
    ? await filesWithMarkers(git, await unmergedFiles(git), ['HEAD', 'MERGE_HEAD'])
    : []
  if (marked.length > 0)
    throw new Error(`${workstream.worktree} has conflict markers in ${nameFiles(marked)}. Settle them, then try again.`)
  if (header('head') !== workstream.branch) await returnToBranch(git, workstream)
  const tip = header('oid')
  if (tip && !merging && status.every((line) => line.startsWith('# '))) return tip

  await stageAll(git, workstream.copied)
  const unchanged = (await ask(git, 'diff-index', '--cached', '--quiet', 'HEAD', '--')) !== undefined
  if (merging || !unchanged) await git(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], { input: message })
  return lineOf(await git(['rev-parse', 'HEAD']))
}
