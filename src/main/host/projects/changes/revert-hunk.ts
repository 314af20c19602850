import { lstat, readFile, writeFile } from 'node:fs/promises'
import type { ChangedFile } from '#core/changes/changes.ts'
import { type Hunk, withoutHunk } from '#core/changes/hunks.ts'
import { onDisk } from '../git/names.ts'
import type { Repository } from '../git/repository.ts'
import { readContents } from '../git/texts.ts'
import { changedMeanwhile } from './wording.ts'

/** One character for each byte, so that a file in any encoding keeps the bytes that are not reverted. */
const BYTES = 'latin1'

/** Works out a file without one of its hunks, or throws why it cannot. Gives the function that writes it. */
export async function prepareHunkRevert(
  repository: Repository,
  file: ChangedFile,
  hunk: Hunk,
): Promise<() => Promise<void>> {
  const place = onDisk(repository.folder, file.path)
  const notByLines = new Error(`${file.path} cannot be reverted in parts. Revert the whole file.`)
  if (!(await lstat(place)).isFile()) throw notByLines
  const contents = await readContents(repository, [file])
  const [before, after] = [contents.get(file.before), contents.get(file.after)]
  if (!before?.ok || !after?.ok) throw notByLines

  const present = await readFile(place, BYTES)
  const reverted = withoutHunk(before.value.toString(BYTES), after.value.toString(BYTES), present, hunk)
  if (reverted === undefined) throw notByLines

  return async () => {
    if ((await readFile(place, BYTES)) !== present) throw new Error(changedMeanwhile(file.path))
    await writeFile(place, reverted, BYTES)
  }
}
