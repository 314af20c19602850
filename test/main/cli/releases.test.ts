import { hash } from 'node:crypto'
import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { exportSession } from '#main/cli/export.ts'
import { openReader } from '#main/host/store/reader.ts'
import { pathsFor } from '#main/system/paths.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner } from '../../support/services.ts'

const RELEASES = join(import.meta.dirname, '../../fixtures/releases')

/** Every session as `signalbox export` gives it: its items, and a hash of its agent's own output. */
async function exportAll(paths) {
  const output = join(scratchFolder(), 'exported')
  async function exportAs(id, format) {
    expect(await exportSession(paths, { id, format, output })).toBe(0)
    return readFileSync(output)
  }
  const reader = openReader(paths.database).value
  const sessions = reader.sessions()
  reader.close()
  const all = []
  for (const { id } of sessions) {
    const rawSha256 = hash('sha256', await exportAs(id, 'raw'))
    all.push({ ...JSON.parse(await exportAs(id, 'json')), rawSha256 })
  }
  return all
}

test.for(readdirSync(RELEASES))(
  'each session of %s is exported whole, before and after a host opens it',
  async (version) => {
    const kept = join(RELEASES, version)
    const exported = JSON.parse(readFileSync(join(kept, 'sessions.json'), 'utf8'))
    function copyRelease(home) {
      const paths = pathsFor({}, process.platform, home)
      cpSync(join(kept, 'signalbox.db'), paths.database)
      return paths
    }
    expect(await exportAll(copyRelease(scratchFolder()))).toMatchObject(exported)

    const owner = await startOwner((home) => {
      copyRelease(home)
      return {}
    })
    await owner.store.settled()
    expect(await exportAll(owner.paths)).toMatchObject(exported)
  },
)
