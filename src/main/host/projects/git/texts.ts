import type { ChangedFile, FileTexts } from '#core/changes/changes.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { lineOf } from './git.ts'
import { readLfsFile, readPointers } from './lfs.ts'
import type { Repository } from './repository.ts'

/** Both sides of a diff cross to the window whole. */
const MAX_SHOWN_MB = 2
const MAX_SHOWN_BYTES = MAX_SHOWN_MB * 1024 * 1024

const TOO_LARGE = `This file is larger than ${MAX_SHOWN_MB} MB. Open it in your editor.`

type Contents = Map<string | null, Result<Buffer>>

const asInput = (ids: string[]) => ({ input: ids.map((id) => `${id}\n`).join('') })

/** Reads any number of blobs with two processes. */
async function readBlobs({ git }: Repository, ids: string[]): Promise<Contents> {
  const contents: Contents = new Map()
  if (ids.length === 0) return contents
  const sizes = lineOf(await git(['cat-file', '--batch-check=%(objectsize)'], asInput(ids))).split('\n')
  const blobs = ids.map((id, index) => ({ id, size: Number(sizes[index]) }))
  for (const { id, size } of blobs) if (size > MAX_SHOWN_BYTES) contents.set(id, fail(TOO_LARGE))

  const small = blobs.filter(({ size }) => size <= MAX_SHOWN_BYTES)
  const output = await git(['cat-file', '--batch'], asInput(small.map(({ id }) => id)))
  // Each blob comes as a line that describes it, its bytes, and a line feed.
  let at = 0
  for (const { id, size } of small) {
    const start = output.indexOf('\n', at) + 1
    contents.set(id, ok(output.subarray(start, start + size)))
    at = start + size + 1
  }
  return contents
}

/** What both sides of these files hold, by their ids. For a file in Git LFS, that is the file and not its pointer. */
export async function readContents(repository: Repository, files: ChangedFile[]): Promise<Contents> {
  const idsOf = (some: ChangedFile[]) =>
    some.flatMap(({ before, after }) => [before, after]).filter((id) => id !== null)
  const contents = await readBlobs(repository, idsOf(files))
  contents.set(null, ok(Buffer.alloc(0)))
  for (const [id, pointer] of await readPointers(repository.git, idsOf(files.filter(({ lfs }) => lfs)))) {
    if (pointer.size > MAX_SHOWN_BYTES) {
      contents.set(id, fail(TOO_LARGE))
      continue
    }
    const file = await readLfsFile(repository, pointer)
    if (!file) contents.set(id, fail('One version of this file is not on this machine. “git lfs fetch” gets it.'))
    else if (file.includes(0)) contents.set(id, fail('It is a binary file, which has no lines to show.'))
    else contents.set(id, ok(file))
  }
  return contents
}

/** Both sides of the files at these paths, in the same order. */
export async function readTexts(
  repository: Repository,
  files: ChangedFile[],
  paths: string[],
): Promise<Result<FileTexts>[]> {
  const wanted = files.filter(({ path, submodule }) => paths.includes(path) && !submodule)
  const contents = await readContents(repository, wanted)
  return paths.map((path) => {
    const file = wanted.find((each) => each.path === path)
    if (!file) return fail(`${path} no longer has any changes.`)
    const { before, after } = file
    const [oldSide, newSide] = [contents.get(before), contents.get(after)]
    if (!oldSide || !newSide) return fail(`Git cannot read one version of ${path}.`)
    if (!oldSide.ok) return oldSide
    if (!newSide.ok) return newSide
    return ok({ before, after, oldText: oldSide.value.toString(), newText: newSide.value.toString() })
  })
}
