import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { idFrom } from '#core/addons/manifest.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { editSettings } from '../../../system/settings/parse.ts'
import { exists, MANIFEST } from './read.ts'

/** Writes a working addon that is named after its folder. It never replaces a file. */
export async function writeStarter(
  resources: string,
  folder: string,
): Promise<Result<{ id: string; files: string[] }>> {
  const starter = join(resources, 'addon-starter')
  const name = basename(folder)
  const id = idFrom(name) || 'my-addon'
  const files = (await readdir(starter)).sort()
  for (const file of files) {
    if (await exists(join(folder, file))) return fail(`${join(folder, file)} exists already. Choose another folder.`)
  }
  try {
    await mkdir(folder, { recursive: true })
    for (const file of files) {
      const text = await readFile(join(starter, file), 'utf8')
      const named = file === MANIFEST ? editSettings(editSettings(text, ['id'], id), ['name'], name) : text
      await writeFile(join(folder, file), named, { flag: 'wx' })
    }
    return ok({ id, files })
  } catch (error) {
    return fail(`${folder} could not be written: ${messageOf(error)}.`)
  }
}
