import { randomUUID } from 'node:crypto'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { MAX_PARCEL_BYTES } from '#core/contract/moves.ts'
import type { LocatedAgent } from '../../agents/catalog.ts'
import { historyHome } from '../../agents/history-home.ts'
import { markHistory } from '../../sessions/handoff/history-file.ts'
import { overwrite } from './parcel.ts'

interface Place {
  folder: string
  home: string
}

/** The agent's own file of a conversation, if another machine can resume from that alone. */
export async function packHistory(agent: LocatedAgent, nativeId: string, place: Place): Promise<Buffer | undefined> {
  const history = agent.adapter.ownTerminal?.history
  if (!history || !z.guid().safeParse(nativeId).success) return undefined
  const marked = await markHistory(history, nativeId, { ...place, env: agent.environment() })
  if (!marked.ok || marked.value.length > MAX_PARCEL_BYTES) return undefined
  const contents = await readFile(marked.value.file)
  return history.goesOnFrom?.(contents.toString('utf8', 0, contents.indexOf('\n'))) ? undefined : contents
}

/**
 * Puts that file where the agent looks for it, under a new id. So the sender chooses no path, nothing is overwritten,
 * and a task that comes back does not share a conversation with the session that it once left.
 */
export async function placeHistory(agent: LocatedAgent, formerId: string, contents: Buffer, place: Place) {
  const history = agent.adapter.ownTerminal?.history
  const nativeId = randomUUID()
  const path = history?.place(nativeId, place.folder, new Date())
  if (!history || path === undefined) return undefined
  const file = join(historyHome(history, { ...place, env: agent.environment() }), path)
  overwrite(contents, `"${formerId}"`, `"${nativeId}"`)
  await mkdir(dirname(file), { recursive: true, mode: 0o700 })
  await writeFile(file, contents, { flag: 'wx', mode: 0o600 })
  return nativeId
}
