import { join } from 'node:path'
import { openDatabase } from '#main/host/store/database.ts'
import { FORMAT_1 } from '#main/host/store/migrations/format-1.ts'
import { openStore } from '#main/host/store/store.ts'
import { programPath } from './programs.ts'
import { scratchFolder } from './scratch.ts'

/** A database in the format of release 0.1.0. A value of `state` that is no string is stored as JSON. */
export function writeOldDatabase({ sessions = [], state = {} }) {
  const file = join(scratchFolder(), 'signalbox.db')
  const db = openDatabase(file, 'write', [FORMAT_1]).value
  const insertSession = db.prepare(
    "INSERT INTO sessions VALUES (?, ?, NULL, ?, '', 'ask', NULL, 1, 2, 0, '{}', NULL, NULL)",
  )
  for (const { id, agent = 'demo', folder } of sessions) insertSession.run(id, agent, folder)
  for (const [key, value] of Object.entries(state)) {
    db.prepare('INSERT INTO state VALUES (?, ?)').run(key, typeof value === 'string' ? value : JSON.stringify(value))
  }
  db.close()
  return file
}

/** The caller closes it. */
export async function openStoreAt(file) {
  const opened = await openStore({ script: programPath }, file)
  if (!opened.ok) throw new Error(opened.error)
  return opened.value
}
