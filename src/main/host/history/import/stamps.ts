import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { stampOf } from '../../../system/files/stamp.ts'
import type { Store } from '../../store/store.ts'
import type { Write } from '../../store/writes.ts'
import type { Candidate } from './source.ts'

/** The files of a clean import as they were just before they were read, and how many records they held. */
const note = z.object({ stamps: z.record(z.string(), z.string()), records: z.number() })

const aliasOf = ({ path, rows }: Candidate) => (rows ? `rows:${rows.id}:${path}` : `file:${path}`)

/** A database changes with each of its conversations, so the stamp of one is that of its own rows. */
async function stampIn({ rows }: Candidate, file: string): Promise<string> {
  return rows ? rows.stamp() : stampOf(file)
}

/** The session that has all of a candidate, if neither that nor a subagent's file has changed since it was read. */
export async function findUnchanged(store: Store, candidate: Candidate) {
  const alias = await store.read('alias', aliasOf(candidate))
  if (!alias.ok || !alias.value) return undefined
  const known = note.safeParse(parseJson(alias.value.note)).data
  if (!known) return undefined
  for (const [file, stamp] of Object.entries(known.stamps)) {
    if ((await stampIn(candidate, file)) !== stamp) return undefined
  }
  return { session: alias.value.session, records: known.records }
}

export function createStamps(candidate: Candidate) {
  const stamps: Record<string, string> = {}
  return {
    async take(file: string): Promise<void> {
      stamps[file] = await stampIn(candidate, file)
    },

    /** A folder's own stamp does not show a change inside its files, so a folder is always read. */
    saving(session: string, records: number): Write[] {
      if (!candidate.rows && !candidate.files.includes(candidate.path)) return []
      return [{ op: 'alias', alias: { name: aliasOf(candidate), session, note: JSON.stringify({ stamps, records }) } }]
    },
  }
}
