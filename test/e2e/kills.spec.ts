import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { generateHistory, NEEDLES } from '../support/gen-history.ts'
import { processesIn } from '../support/processes-in.ts'
import { createRandom } from '../support/workload/random.ts'
import { query } from './support/database.ts'
import { expect, test } from './support/machine.ts'

/** One kill, or 100 in the full run. import.spec.ts kills an import in every run. */
const KILLS = { streaming: process.env.SIGNALBOX_TEST_FULL ? 40 : 1, importing: 30, rebuilding: 30 }
const HISTORY_MB = 8

test.describe.configure({ timeout: 60_000 * (1 + KILLS.streaming) })

async function expectSound(machine) {
  await expect.poll(() => processesIn(machine.home)).toEqual([])
  const checks =
    'SELECT integrity_check AS found FROM pragma_integrity_check UNION ALL SELECT "table" FROM pragma_foreign_key_check'
  expect(await query(machine, checks)).toEqual([{ found: 'ok' }])
}

const sessionsOf = async (machine) => (await machine.cli('sessions', '--json')).json()
const wordsIn = (text) => text.match(/w\d+t\d{13}/g) ?? []

test('a kill while streaming loses nothing that was shown', { tag: '@full' }, async ({ machine }) => {
  const random = createRandom(1)
  machine.streamingAgent()
  const shown = []
  let box = await machine.launch(machine.folder, '--agent', 'streaming')
  const onScreen = async () => wordsIn(await box.transcript.textContent())

  for (let kill = 0; kill < KILLS.streaming; kill++) {
    await box.send(`items=${random.int(0, 300)} stream=100000@${random.pick([50, 200, 400])}`)
    await expect.poll(async () => (await onScreen()).at(-1)).not.toBe(shown.at(-1))
    await delay(random.int(0, 700))
    shown.push(...(await onScreen()))
    await box.kill()
    await expectSound(machine)

    box = await machine.launch()
    await expect(box.transcript).toContainText(shown.at(-1))
    await expect(box.turns.last()).toContainText('Interrupted')
    shown.push(...(await onScreen()))
  }

  const [{ id }] = await sessionsOf(machine)
  const stored = wordsIn((await machine.cli('export', id, '--format', 'json')).stdout)
  const kept = new Set(stored)
  expect(kept.size).toBe(stored.length)
  expect(shown.filter((word) => !kept.has(word))).toEqual([])
})

/** The conversation, without what differs between one import and the next. */
async function fingerprint(machine, id) {
  const { bytes } = await machine.cli('export', id, '--format', 'raw')
  const sql = `SELECT kind, count(*) AS count FROM items WHERE session = '${id}' AND kind != 'notice' GROUP BY kind`
  return { log: createHash('sha256').update(bytes).digest('hex'), items: await query(machine, sql) }
}

const ITEMS = 'SELECT count(*) AS count FROM items'

/** Main watches the store from inside, since only there is it quick enough to die in the middle of the work. */
async function killAt(machine, box, items, work) {
  await box.app.evaluate(
    (_, [file, sql, items]) => {
      const db = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(file, { readOnly: true })
      setInterval(() => db.prepare(sql).get().count >= items && process.kill(process.pid, 'SIGKILL'), 1)
    },
    [machine.database, ITEMS, items],
  )
  await Promise.allSettled([work(), once(box.app.process(), 'exit')])
  await expectSound(machine)
}

test('a kill while importing or rebuilding is made good by the next run', { tag: '@full' }, async ({ machine }) => {
  const random = createRandom(2)
  const { file } = generateHistory(join(machine.home, 'history'), { mb: HISTORY_MB })
  await machine.cli('import', file)
  let [{ id }] = await sessionsOf(machine)
  const whole = await fingerprint(machine, id)
  const [{ count }] = await query(machine, ITEMS)
  const somewhere = () => random.int(1, Math.floor(count * 0.8))

  async function reopen() {
    const box = await machine.launch('--session', id)
    await expect(box.transcript).toContainText(NEEDLES.newest)
    expect(await fingerprint(machine, id)).toEqual(whole)
    expect((await machine.cli('search', NEEDLES.toolResult)).stdout).toContain(NEEDLES.toolResult)
    await box.button('New session').click()
    return box
  }

  let box = await reopen()
  for (let kill = 0; kill < KILLS.importing; kill++) {
    await box.call('deleteSession', { session: id })
    await expect.poll(() => sessionsOf(machine)).toEqual([])
    await killAt(machine, box, somewhere(), () => machine.cli('import', file))
    expect((await machine.cli('import', file)).code).toBe(0)
    const sessions = await sessionsOf(machine)
    expect(sessions).toHaveLength(1)
    id = sessions[0].id
    box = await reopen()
  }

  for (let kill = 0; kill < KILLS.rebuilding; kill++) {
    await query(machine, 'DELETE FROM items')
    await killAt(machine, box, somewhere(), async () => {
      await query(machine, "UPDATE runs SET parser = 'an older one'")
      await box.call('itemPage', { session: id, parent: null, anchor: 'end' })
    })
    box = await reopen()
  }
})
