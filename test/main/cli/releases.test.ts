import { hash } from 'node:crypto'
import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { exportSession } from '#main/cli/export.ts'
import { openReader } from '#main/host/store/reader.ts'
import { pathsFor } from '#main/system/paths.ts'
import { serveContract } from '../../support/contract.ts'
import { LIST_TABLES, RIGHTLY_EMPTY } from '../../support/release-tables.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { bundle, startOwner } from '../../support/services.ts'

const RELEASES = join(import.meta.dirname, '../../fixtures/releases')

/** Every session as `signalbox export` gives it: its items, and a hash of its agent's own output. */
async function exportAll(paths) {
  const output = join(scratchFolder(), 'exported')
  async function exportAs(id, format) {
    expect(await exportSession(paths, { id, format, output }, bundle)).toBe(0)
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

function copyRelease(version, home) {
  const paths = pathsFor({}, process.platform, home)
  cpSync(join(RELEASES, version, 'signalbox.db'), paths.database)
  // The export of 0.1.0 ran no addon's parser, so it is compared with one that has none.
  if (version !== '0.1.0') cpSync(join(RELEASES, version, 'config'), paths.config, { recursive: true })
  return paths
}

async function openRelease(version) {
  const owner = await startOwner((home) => {
    copyRelease(version, home)
    return {}
  })
  await owner.store.settled()
  return owner
}

function countRows({ database }) {
  const db = new DatabaseSync(database, { readOnly: true })
  const countOf = (name) => db.prepare(`SELECT count(*) AS n FROM ${name}`).get().n
  const counts = db
    .prepare(LIST_TABLES)
    .all()
    .map(({ name }) => [name, countOf(name)])
  db.close()
  return Object.fromEntries(counts.filter(([name]) => !(name in RIGHTLY_EMPTY)))
}

test.for(readdirSync(RELEASES))(
  'each session of %s is exported whole, before and after a host opens it',
  async (version) => {
    const kept = join(RELEASES, version)
    const exported = JSON.parse(readFileSync(join(kept, 'sessions.json'), 'utf8'))
    expect(await exportAll(copyRelease(version, scratchFolder()))).toMatchObject(exported)

    const owner = await openRelease(version)
    expect(await exportAll(owner.paths)).toMatchObject(exported)
  },
)

test('0.2.0 has rows in every table of its schema, and a host keeps them all', async () => {
  const stored = countRows(copyRelease('0.2.0', scratchFolder()))
  expect(Object.keys(stored)).toContain('findings')
  expect(Object.keys(stored).filter((name) => stored[name] === 0)).toEqual([])
  const opened = countRows((await openRelease('0.2.0')).paths)
  expect(Object.keys(stored).filter((name) => !(opened[name] >= stored[name]))).toEqual([])
})

test('the records of 0.2.0 are given by the contract', async () => {
  const connect = await serveContract(await openRelease('0.2.0'))
  const { must } = await connect()
  const sessions = await must('listSessions')
  const titled = (wanted) => sessions.find(({ title }) => title === wanted)
  const attempts = sessions.flatMap(({ attempt }) => attempt ?? []).sort((a, b) => a.position - b.position)
  expect(attempts).toMatchObject([
    { verdict: 'discarded', check: { state: 'failed' } },
    { verdict: 'kept', check: { state: 'passed' } },
  ])
  const published = titled('Round the total')
  expect(published).toMatchObject({ pinned: true, branch: 'round', pullRequest: { number: 1, state: 'open' } })
  expect(await must('listFindings', { session: published.id })).toMatchObject([{ path: 'src/cart/total.js', line: 10 }])
  expect(await must('loadDraft', { session: titled('Make two files').id })).toBe('An unsent draft')
  expect(Object.keys(await must('dismissedFailures'))).toEqual([titled('Fail [[refused]]').id])
  expect(await must('listUsage')).toContainEqual(expect.objectContaining({ agent: 'claude_local' }))
  const run = (await must('listBatches')).find(({ specsFolder }) => specsFolder)
  expect(run.workstreams.map(({ state }) => state)).toEqual(Array(4).fill('merged'))
})
