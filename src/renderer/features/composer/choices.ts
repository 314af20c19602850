import { fail, ok, type Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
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

/** A folder's name keeps its slash. */
function suggestionOf(path: string): Suggestion {
  const nameStart = path.lastIndexOf('/', path.length - 2) + 1
  return { insert: mentionOf(path), name: path.slice(nameStart), detail: path.slice(0, Math.max(0, nameStart - 1)) }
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
  return ok(files.value.map(suggestionOf))
}
