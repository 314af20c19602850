import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { basename, dirname, join, relative, sep } from 'node:path'
import { idFrom } from '#core/addons/manifest.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { BUILT_IN_TYPES, exists, MANIFEST } from '../../host/agents/addons/read.ts'
import type { Bundle } from '../../system/bundle.ts'
import { editSettings } from '../../system/settings/parse.ts'
import type { StarterKind } from '../addon-arguments.ts'
import { writeEditorTypes } from './editor-types.ts'

/** The type of a starter's own agent, in its manifest and its recording. */
const PLACEHOLDER = '"my-agent"'

export interface Starter {
  id: string
  files: string[]
  /** The agent type of a session that shows it. */
  agent: string
}

/** Writes a working addon that is named after its folder. It never replaces a file. */
export async function writeStarter(bundle: Bundle, kind: StarterKind, folder: string): Promise<Result<Starter>> {
  const starter = join(bundle.resources, 'addon-starters', kind)
  const name = basename(folder)
  const id = idFrom(name) || 'my-addon'
  const type = BUILT_IN_TYPES.includes(id) ? `my-${id}` : id
  const files = (await readdir(starter, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => relative(starter, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .sort()
  for (const file of files) {
    if (await exists(join(folder, file))) return fail(`${join(folder, file)} exists already. Choose another folder.`)
  }
  let agent = 'demo'
  try {
    for (const file of files) {
      let text = (await readFile(join(starter, file), 'utf8')).replaceAll(PLACEHOLDER, JSON.stringify(type))
      if (file === MANIFEST) {
        text = editSettings(editSettings(text, ['id'], id), ['name'], name)
        agent = JSON.parse(text).agents?.[0].type ?? agent
      }
      await mkdir(dirname(join(folder, file)), { recursive: true })
      await writeFile(join(folder, file), text, { flag: 'wx' })
    }
  } catch (error) {
    return fail(`${folder} could not be written: ${messageOf(error)}.`)
  }
  const types = await writeEditorTypes(bundle, folder)
  return types.ok ? ok({ id, agent, files: [...files, ...types.value] }) : types
}
