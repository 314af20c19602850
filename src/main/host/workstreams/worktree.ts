import { existsSync } from 'node:fs'
import { realpath, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import type { Batch } from '#core/workstreams/batch.ts'
import { nameFiles as nameSome } from '#core/worktrees/overlap.ts'
import { ask, fieldsOf, type Git, lineOf } from '../projects/git/git.ts'
import { literal } from '../projects/git/git-runner.ts'

const MARKER = '^(<{7}|={7}|>{7}|[|]{7})([[:space:]]|$)'

/** No workstream's folder starts with `_`. */
export const mergeFolderOf = (batch: Batch): string => join(batch.folder, '_merge')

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
    const now = Map.groupBy(lines, String)
    const before = Map.groupBy(inherited, String)
    if ([...now].some(([line, { length }]) => length > (before.get(line)?.length ?? 0))) marked.push(file)
  }
  return marked
}
