// Copies of the files that the user has dropped on a session from another machine.
import { mkdir, mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fail, ok, type Result } from '#core/result.ts'
import type { Paths } from '../../../system/paths.ts'

/** The user has the original, and a task is over long before this. */
const KEPT_MS = 30 * 24 * 60 * 60_000

/** Confined agents can read it. */
export const uploadsFolder = ({ data }: Paths): string => join(data, 'uploads')

async function removeOld(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const upload = join(folder, name)
    if (Date.now() - (await stat(upload)).mtimeMs > KEPT_MS) await rm(upload, { recursive: true, force: true })
  }
}

/** Each copy has a folder of its own, and so keeps its name. */
export async function keepUpload(paths: Paths, name: string, content: Buffer): Promise<Result<string>> {
  if (/^\.{0,2}$|[/\0]/.test(name)) return fail(`“${name}” is not the name of a file.`, 'invalid')
  const folder = uploadsFolder(paths)
  await mkdir(folder, { recursive: true })
  // Another upload may be removing the same ones.
  await removeOld(folder).catch(() => {})
  const file = join(await mkdtemp(join(folder, '/')), name)
  await writeFile(file, content)
  return ok(file)
}
