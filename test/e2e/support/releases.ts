import { hash } from 'node:crypto'
import { fileURLToPath } from 'node:url'

export const RELEASES = fileURLToPath(new URL('../../fixtures/releases', import.meta.url))

/** A session as the command line gives it: its items, and a hash of its agent's own output. */
export async function exportOne(machine, id) {
  const raw = await machine.cli('export', id, '--format', 'raw')
  return { ...(await machine.cli('export', id)).json(), rawSha256: hash('sha256', raw.bytes) }
}

export async function exportAll(machine) {
  const all = []
  for (const { id } of (await machine.cli('sessions', '--json')).json()) all.push(await exportOne(machine, id))
  return all
}
