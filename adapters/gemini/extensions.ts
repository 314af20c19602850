import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import type { Machine } from '../definition.ts'
import { maybeText } from '../lenient.ts'

const manifest = z.object({ name: z.string() })
const installation = z.object({ type: maybeText, source: maybeText }).catch({})
const enablement = z.record(z.string(), z.object({ overrides: z.array(z.string()) })).catch({})

/** An override names a folder, `*` after it takes in those below, and `!` before it turns the extension off there. */
function isEnabledIn(folder: string, overrides: string[]): boolean {
  const place = `/${folder.replaceAll('\\', '/')}/`.replace(/\/+/g, '/')
  const deciding = overrides.findLast((override) => {
    const pattern = override.replace(/^!/, '')
    return pattern.endsWith('*') ? place.startsWith(pattern.slice(0, -1)) : place === pattern
  })
  return !deciding?.startsWith('!')
}

interface Choice {
  /** The user's `.gemini` folder. */
  geminiFolder: string
  /** Where Gemini would be started. */
  folder: string
  /** The names given to `--extensions`. If there are any, they alone count. */
  named: string[]
}

/** The folders of the extensions that Gemini loads. */
export async function findExtensions({ geminiFolder, folder, named }: Choice, machine: Machine): Promise<string[]> {
  const root = `${geminiFolder}/extensions`
  const readJson = async (path: string) => parseJson((await machine.readText(path)) ?? '')
  const overrides = enablement.parse(await readJson(`${root}/extension-enablement.json`))

  function isLoaded(name: string): boolean {
    if (named.length > 0) return named.some((each) => each.toLowerCase() === name.toLowerCase())
    return isEnabledIn(folder, overrides[name]?.overrides ?? [])
  }

  const found: string[] = []
  for (const entry of await machine.list(root)) {
    const { type, source } = installation.parse(await readJson(`${root}/${entry}/.gemini-extension-install.json`))
    const own = type === 'link' && source ? source : `${root}/${entry}`
    const name = manifest.safeParse(await readJson(`${own}/gemini-extension.json`)).data?.name
    if (name !== undefined && isLoaded(name)) found.push(own)
  }
  return found
}

/** Fills in an extension's placeholders. The session's folder stays a variable, so that its name is never run. */
export function fillIn(command: string, extension: string, platform: string): string {
  const separator = platform === 'win32' ? '\\' : '/'
  const projectVariable = platform === 'win32' ? 'env:GEMINI_PROJECT_DIR' : 'GEMINI_PROJECT_DIR'
  return command.replace(/\$\{(extensionPath|workspacePath|pathSeparator|\/)\}/g, (_, name) => {
    if (name === 'extensionPath') return extension
    return name === 'workspacePath' ? `\${${projectVariable}}` : separator
  })
}
