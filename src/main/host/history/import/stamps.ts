import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { stampOf } from '../../../system/files/stamp.ts'
import type { Store } from '../../store/store.ts'
import type { Write } from '../../store/writes.ts'
import type { Candidate } from './source.ts'

/** The files of a clean import as they were just before they were read, and how many records they held. */
const note = z.object({ stamps: z.record(z.string(), z.string()), records: z.number() })

const aliasOf = ({ path }: Candidate) => `file:${path}`

/** The session that has all of a file, if neither that nor a subagent's file has changed since it was read. */
export async function findUnchanged(store: Store, candidate: Candidate) {
  const alias = await store.read('alias', aliasOf(candidate))
  if (!alias.ok || !alias.value) return undefined
  const known = note.safeParse(parseJson(alias.value.note)).data
  if (!known) return undefined
  for (const [file, stamp] of Object.entries(known.stamps)) if ((await stampOf(file)) !== stamp) return undefined
  return { session: alias.value.session, records: known.records }
}

export function createStamps(candidate: Candidate) {
  const stamps: Record<string, string> = {}
  return {
    async take(file: string): Promise<void> {
      stamps[file] = await stampOf(file)
    },

    /** A folder's own stamp does not show a change inside its files, so a folder is always read. */
    saving(session: string, records: number): Write[] {
      if (!candidate.files.includes(candidate.path)) return []
      return [{ op: 'alias', alias: { name: aliasOf(candidate), session, note: JSON.stringify({ stamps, records }) } }]
    },
  }
}
