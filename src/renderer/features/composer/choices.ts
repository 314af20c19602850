import { fail, ok, type Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { baseName } from '../../ui/format.ts'
import { type Mention, matchCommands, mentionOf } from './mention.ts'

export interface Suggestion {
  /** What takes the place of the typed word. */
  insert: string
  name: string
  detail: string
}

/** Who a message is for, and where. */
export interface Recipient {
  agent: string
  folder: string
}

export async function suggest(
  { agent, folder }: Recipient,
  sign: Mention['sign'],
  query: string,
): Promise<Result<Suggestion[]>> {
  if (folder === '') return fail('Choose a folder first.')
  if (sign === '/') {
    const listed = await bridge.listCommands({ agent, folder })
    if (!listed.ok) return listed
    const found = matchCommands(listed.value, query)
    return ok(
      found.map(({ name, description = '' }) => ({ insert: `/${name} `, name: `/${name}`, detail: description })),
    )
  }
  const files = await bridge.findFiles({ folder, query })
  if (!files.ok) return files
  const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')))
  return ok(files.value.map((path) => ({ insert: mentionOf(path), name: baseName(path), detail: folderOf(path) })))
}
