import { ok, type Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { baseName } from '../../ui/format.ts'
import { type Mention, matchCommands, mentionOf } from './mention.ts'

export interface Suggestion {
  /** What takes the place of the typed word. */
  insert: string
  name: string
  detail: string
}

export async function suggest(session: string, sign: Mention['sign'], query: string): Promise<Result<Suggestion[]>> {
  if (sign === '/') {
    const listed = await bridge.listCommands({ session })
    if (!listed.ok) return listed
    const found = matchCommands(listed.value, query)
    return ok(
      found.map(({ name, description = '' }) => ({ insert: `/${name} `, name: `/${name}`, detail: description })),
    )
  }
  const files = await bridge.findFiles({ session, query })
  if (!files.ok) return files
  const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')))
  return ok(files.value.map((path) => ({ insert: mentionOf(path), name: baseName(path), detail: folderOf(path) })))
}
