import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Git, lineOf } from './git.ts'
import type { Repository } from './repository.ts'

export const POINTER_LINES = 3
/** Of those lines, only the size varies in length. */
const POINTER_BYTES = { least: 120, most: 150 }
const POINTER = /^(\w+) blob \d+\nversion https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:(\w{64})\nsize (\d+)$/gm

/** What git stores in place of a file that is in Git LFS. */
export interface Pointer {
  hash: string
  size: number
}

/** Those of the blobs that are pointers. */
export async function readPointers(git: Git, blobs: (string | null)[]): Promise<Map<string, Pointer>> {
  const ids = blobs.filter(Boolean)
  if (ids.length === 0) return new Map()
  const sizes = await git(['cat-file', '--batch-check=%(objectname) %(objectsize)'], { input: `${ids.join('\n')}\n` })
  const small = lineOf(sizes)
    .split('\n')
    .map((line) => line.split(' '))
    .filter(([, size]) => Number(size) >= POINTER_BYTES.least && Number(size) <= POINTER_BYTES.most)
  if (small.length === 0) return new Map()
  const contents = await git(['cat-file', '--batch'], { input: small.map(([id]) => `${id}\n`).join('') })
  const found = [...contents.toString().matchAll(POINTER)]
  return new Map(found.map(([, id = '', hash = '', size]) => [id, { hash, size: Number(size) }]))
}

/** The file that a pointer stands for, if this machine has it. Git LFS itself would download one that is missing. */
export async function readLfsFile(repository: Repository, { hash }: Pointer): Promise<Buffer | undefined> {
  const storages = repository.readableObjectFolders().map((objects) => join(objects, '..', 'lfs'))
  for (const storage of storages) {
    const file = join(storage, 'objects', hash.slice(0, 2), hash.slice(2, 4), hash)
    const contents = await readFile(file).catch(() => undefined)
    if (contents) return contents
  }
  return undefined
}
