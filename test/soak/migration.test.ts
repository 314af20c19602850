import { copyFileSync, readdirSync, rmSync, watch } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { must } from '../support/far-host.ts'
import { expectSound, prepareHost, query } from './support/host-process.ts'
import { makeKills, TIMEOUT_MS, titleOf } from './support/kills.ts'
import { readItems } from './support/shown.ts'

const RELEASE = join(import.meta.dirname, '../fixtures/releases/0.1.0/signalbox.db')
const MIGRATION_GUESS_MS = 40
/** The later ones fall in a migration that finds what a kill left. */
const KILLS_IN_ONE = 4

/** Every row of every table. */
function contentsOf(file) {
  const tables = query(file, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
  return JSON.stringify(tables.map(({ name }) => [name, query(file, `SELECT * FROM ${name}`)]))
}

test(titleOf('host', 'migration'), { timeout: TIMEOUT_MS }, async () => {
  const { paths, start, allEnded } = await prepareHost({})
  const { data, database } = paths

  function putBackRelease() {
    for (const name of readdirSync(data)) if (name.startsWith('signalbox.db')) rmSync(join(data, name))
    copyFileSync(RELEASE, database)
  }

  /** All that a host shows of the database, once it has been left to open it. */
  async function openWhole() {
    const host = start()
    const client = await host.connect()
    const rig = { must: async (name, input = {}) => must(await client.call(name, input)) }
    const { app, sessions } = await rig.must('snapshot')
    const items = await Promise.all(sessions.map(({ id }) => readItems(rig, id)))
    const batches = await rig.must('listBatches')
    await client.call('shutDown', {})
    await host.exited
    return { sessions, items, batches, rules: app.rules, projects: app.projects, problems: app.problems }
  }

  putBackRelease()
  const original = contentsOf(database)
  const whole = await openWhole()
  expect(whole.items.flat().length).toBeGreaterThan(0)

  await makeKills('host', 'migration', async (kills) => {
    /** Gives whether the migration had begun, which it does with the backup, and was not committed. */
    async function kill() {
      const begun = Promise.withResolvers()
      const watcher = watch(data, (_, name) => name.endsWith('.partial') && begun.resolve())
      const host = start()
      await Promise.race([begun.promise, host.exited]).finally(() => watcher.close())
      await kills.pause(MIGRATION_GUESS_MS)
      host.child.kill('SIGKILL')
      expect((await host.exited)[1]).toBe('SIGKILL')
      await allEnded()
      expectSound(database)
      return query(database, 'PRAGMA user_version')[0].user_version === 1
    }

    while (!kills.areDone()) {
      putBackRelease()
      for (let made = 0, isInside = true; isInside && made < KILLS_IN_ONE && !kills.areDone(); made++) {
        kills.begin(made === 0 ? 'new' : 'taken up')
        isInside = await kill()
        kills.end(isInside)
        if (isInside) expect(contentsOf(database) === original, 'the old database is as it was').toBe(true)
      }
      expect(await openWhole()).toEqual(whole)
      expect(contentsOf(`${database}.v1.backup`) === original, 'the backup is whole').toBe(true)
      expect(readdirSync(data).filter((name) => name.includes('.partial'))).toEqual([])
    }
  })
})
