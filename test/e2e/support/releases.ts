import { hash } from 'node:crypto'
import { fileURLToPath } from 'node:url'

export const RELEASES = fileURLToPath(new URL('../../fixtures/releases', import.meta.url))

/** Every session as the command line gives it: its items, and a hash of its agent's own output. */
export async function exportAll(machine) {
  const all = []
  for (const { id } of (await machine.cli('sessions', '--json')).json()) {
    const raw = await machine.cli('export', id, '--format', 'raw')
    all.push({ ...(await machine.cli('export', id)).json(), rawSha256: hash('sha256', raw.bytes) })
  }
  return all
}
