import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { exists } from '../../host/agents/addons/read.ts'
import type { Bundle } from '../../system/bundle.ts'
import { kitFile } from './files.ts'

const TYPES = '.signalbox/node_modules'

const TSCONFIG = {
  compilerOptions: {
    strict: true,
    noEmit: true,
    checkJs: true,
    skipLibCheck: true,
    target: 'es2023',
    module: 'preserve',
    jsx: 'react-jsx',
    allowImportingTsExtensions: true,
    typeRoots: [`./${TYPES}/@types`],
    types: ['node'],
    paths: {
      'signalbox/visualizers': [`./${TYPES}/signalbox/index.d.ts`],
      'signalbox/addon': [`./${TYPES}/signalbox/addon.d.ts`],
      react: [`./${TYPES}/@types/react/index.d.ts`],
      'react/*': [`./${TYPES}/@types/react/*.d.ts`],
    },
  },
}

/**
 * Copies the declarations of Signalbox, React and Node into an addon, where an editor finds them with no install. They
 * are a copy because an editor cannot read inside the app's archive. A `tsconfig.json` that is there stays as it is.
 */
export async function writeEditorTypes(bundle: Bundle, folder: string): Promise<Result<string[]>> {
  try {
    const files: Record<string, string> = JSON.parse(
      gunzipSync(await readFile(kitFile(bundle, 'types.json.gz'))).toString(),
    )
    await rm(join(folder, TYPES), { recursive: true, force: true })
    for (const [name, text] of Object.entries(files)) {
      const path = join(folder, TYPES, name)
      await mkdir(dirname(path), { recursive: true })
      await writeFile(path, text)
    }
    await writeFile(join(folder, dirname(TYPES), '.gitignore'), '*\n')
    const tsconfig = join(folder, 'tsconfig.json')
    if (await exists(tsconfig)) return ok([dirname(TYPES)])
    await writeFile(tsconfig, `${JSON.stringify(TSCONFIG, null, 2)}\n`, { flag: 'wx' })
    return ok([dirname(TYPES), 'tsconfig.json'])
  } catch (error) {
    return fail(`The types could not be written in ${folder}: ${messageOf(error)}.`)
  }
}
