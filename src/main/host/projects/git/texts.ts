import type { ChangedFile, Texts } from '#core/changes/changes.ts'
import { lineOf } from './git.ts'
import { readLfsFile, readPointers } from './lfs.ts'
import type { Repository } from './repository.ts'

/** Both sides of a diff cross to the window whole. */
const MAX_SHOWN_MB = 2

function checkSize(bytes: number): void {
  if (bytes > MAX_SHOWN_MB * 1024 * 1024)
    throw new Error(`This file is larger than ${MAX_SHOWN_MB} MB. Open it in your editor.`)
}

async function readText(repository: Repository, blob: string | null): Promise<string> {
  if (blob === null) return ''
  const { git } = repository
  const pointer = (await readPointers(git, [blob])).get(blob)
  checkSize(pointer?.size ?? Number(lineOf(await git(['cat-file', '-s', blob]))))
  if (!pointer) return (await git(['cat-file', 'blob', blob])).toString()
  const contents = await readLfsFile(repository, pointer)
  if (!contents) throw new Error('One version of this file is not on this machine. “git lfs fetch” gets it.')
  if (contents.includes(0)) throw new Error('It is a binary file, which has no lines to show.')
  return contents.toString()
}

/** Both sides of one of these files. */
export async function readTexts(repository: Repository, files: ChangedFile[], path: string): Promise<Texts> {
  const file = files.find((each) => each.path === path)
  if (!file) throw new Error(`${path} no longer has any changes.`)
  return { oldText: await readText(repository, file.before), newText: await readText(repository, file.after) }
}
