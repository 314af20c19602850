import { readFile, stat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { MAX_PARCEL_BYTES } from '#core/contract/moves.ts'
import { commitOf, type Git, lineOf } from '../../projects/git/git.ts'
import type { GitRunner } from '../../projects/git/git-runner.ts'
import { readPointers } from '../../projects/git/lfs.ts'
import { withScratchFolder, withScratchIndex } from '../../projects/git/repository.ts'
import { copyIndex } from '../../projects/git/snapshot.ts'
import { readStatus } from '../../projects/git/status.ts'
import { stageAll, unstageCopied } from '../preparation.ts'
import { findUnsaved } from '../unsaved.ts'
import { nameFiles, unmergedFiles } from '../worktree.ts'
import { commitsAmong } from './landmarks.ts'
import { TOO_LARGE } from './parcel.ts'

const IN_LFS =
  'It has new files in Git LFS, which a move cannot carry. Commit and push them, and fetch on the other host first.'

/** These commits are on no branch, and the user may have given git no identity. */
const AUTHORSHIP = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Signalbox'],
    [`GIT_${role}_EMAIL`, 'signalbox@localhost'],
  ]),
)

/** A checkout at one moment. */
export interface Trees {
  head: string
  index: string
  files: string
}

/** Under this, each task that has left a branch keeps what it was. */
export const departuresOf = (branch = 'HEAD'): string => `refs/signalbox-moved/${branch}`

/** What a checkout holds that its trees would not: a sentence for each of the `others`, and else by path. */
export async function findStuckWork(gitRunner: GitRunner, repository: string, top: string) {
  const git = gitRunner.at(top)
  const { files, others } = await findUnsaved(gitRunner, repository, top)
  const plain = new Set((await readStatus({ git })).map(({ path }) => path))
  const stuck = files.filter((path) => !plain.has(path) || path.endsWith('/'))
  return { others, conflicts: await unmergedFiles(git), stuck }
}

/** Throws, naming it, if a checkout holds work that would not arrive. */
export async function checkFilesCanMove(gitRunner: GitRunner, repository: string, top: string): Promise<void> {
  const git = gitRunner.at(top)
  if (!(await commitOf(git, 'HEAD'))) throw new Error('This repository has no commit yet, so no other host has it.')
  const { others, conflicts, stuck } = await findStuckWork(gitRunner, repository, top)
  if (others.length > 0) throw new Error(`This workspace cannot be moved. ${others.join(' ')}`)
  if (conflicts.length > 0) throw new Error(`Settle the conflicts first, in ${nameFiles(conflicts)}.`)
  if (stuck.length === 0) return
  throw new Error(
    `A move cannot carry work in a submodule, in a nested repository, or in a file that git is told not to look at: ${nameFiles(stuck)}. Commit it, undo it or ignore it first.`,
  )
}

/** Leaves the checkout's own index alone. The files that were `copied` in may hold secrets, and are in neither tree. */
export async function readTrees(git: Git, top: string, copied: string[]): Promise<Trees> {
  const head = lineOf(await git(['rev-parse', 'HEAD']))
  const own = resolve(top, lineOf(await git(['rev-parse', '--git-path', 'index'])))
  return withScratchIndex({ git }, async (scratch, file) => {
    await copyIndex(own, file)
    await unstageCopied(scratch, copied)
    const index = lineOf(await scratch(['write-tree']))
    await stageAll(scratch, top, copied, [])
    return { head, index, files: lineOf(await scratch(['write-tree'])) }
  })
}

export async function commitTrees(git: Git, { head, index, files }: Trees, what = 'a moved task'): Promise<string> {
  const commit = async (tree: string, parent: string, subject: string) =>
    lineOf(await git(['commit-tree', '-p', parent, '-m', subject, tree], { env: AUTHORSHIP }))
  return commit(files, await commit(index, head, `The index of ${what}`), `The files of ${what}`)
}

/** Gives a pack of all that a ref leads to, but for what the other host has. */
export async function packObjects(git: Git, ref: string, without: string[]): Promise<Buffer> {
  const input = [ref, ...(await commitsAmong(git, without)).map((commit) => `^${commit}`), ''].join('\n')
  const small = await git(['rev-list', '--objects', '--no-object-names', '--filter=blob:limit=1k', '--stdin'], {
    input,
  })
  if ((await readPointers(git, lineOf(small).split('\n'))).size > 0) throw new Error(IN_LFS)
  return withScratchFolder(async (scratch) => {
    // `pack-objects` cannot write to another file system. A bundle is a header, an empty line and a pack.
    const file = join(scratch, 'bundle')
    await git(['bundle', 'create', '--quiet', file, '--stdin'], { input })
    if ((await stat(file)).size > MAX_PARCEL_BYTES) throw new Error(TOO_LARGE)
    const bundle = await readFile(file)
    return bundle.subarray(bundle.indexOf('\n\n') + 2)
  })
}
