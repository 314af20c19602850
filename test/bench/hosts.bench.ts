import { cpSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { test } from '../e2e/support/far.ts'
import { expect, STREAMING_AGENT } from '../e2e/support/machine.ts'
import { generateHistory, NEEDLES } from '../support/gen-history.ts'
import { inTurns, limit, percentile, report } from './support/figures.ts'
import { installProbe, msUntilShown, takeSamples, watchDeltas } from './support/page-probes.ts'
import { BIG_MB } from './support/size.ts'
import { untilQuiet } from './support/usage.ts'

const ROUND_TRIP_MS = 100
const DELTAS = 400
/** Out of step with the frames, and far more than one for each round trip. */
const DELTAS_PER_SECOND = 37
const OVER_SSH = `over ssh, ${ROUND_TRIP_MS} ms of round trip`

async function launchWith(machine, far) {
  const streaming = { command: [process.execPath, STREAMING_AGENT], protocol: 'acp' }
  machine.settings({ agents: { streaming }, hosts: { devbox: far.settings } })
  const box = await machine.launch()
  await box.call('listFolders', { folder: 'devbox:' })
  await installProbe(box.page)
  return box
}

test('a huge session on another machine', async ({ machine, addFar }) => {
  const far = await addFar('ssh', { roundTripMs: ROUND_TRIP_MS })
  const { file } = generateHistory(join(machine.home, 'history'), { mb: BIG_MB, cwd: '/big' })
  const [{ id }] = (await machine.cli('import', file, '--json')).json().sessions
  mkdirSync(far.data, { recursive: true })
  cpSync(machine.database, join(far.data, 'signalbox.db'))
  far.own()
  const box = await launchWith(machine, far)
  await box.call('renameSession', { session: id, title: 'Here' })
  await box.call('renameSession', { session: `devbox:${id}`, title: 'Over there' })
  await untilQuiet(box.app.process().pid)

  const opening = (title) => async () => {
    await box.sidebar.getByRole('button', { name: 'New session' }).click()
    await delay(500)
    const click = await box.sidebar.getByText(title, { exact: true }).elementHandle()
    return box.page.evaluate(msUntilShown, { click, text: NEEDLES.newest })
  }
  const [here, there] = await inTurns(15, opening('Here'), opening('Over there'))
  limit(`Open ${BIG_MB} MB ${OVER_SSH}`, there, { unit: 'ms', atMost: here + 3 * ROUND_TRIP_MS })
  report('… the same session on this machine', here, 'ms')
})

test('one delta, from another machine to the screen', async ({ machine, addFar }) => {
  const far = await addFar('ssh', { roundTripMs: ROUND_TRIP_MS })
  const box = await launchWith(machine, far)

  async function measure(folder, title) {
    const { id: session } = await box.call('createSession', { agent: 'streaming', folder })
    await box.call('renameSession', { session, title })
    await box.sidebar.getByText(title, { exact: true }).click()
    await box.send('items=20')
    await expect(box.turns).toHaveCount(1)
    await watchDeltas(box.page)
    await box.send(`wait=2000 stream=${DELTAS + 10}@${DELTAS_PER_SECOND}`)
    await box.page.waitForFunction((count) => probe.deltas.length >= count, DELTAS, { polling: 250 })
    await box.call('stop', { session })
    await delay(1000)
    return percentile(await takeSamples(box.page, 'deltas'), 0.95)
  }
  const here = await measure(machine.folder, 'Here')
  const there = await measure(`devbox:${far.folder}`, 'Over there')
  limit(`Delta to screen ${OVER_SSH}, p95`, there, { unit: 'ms', atMost: here + ROUND_TRIP_MS })
  report('… the same stream on this machine', here, 'ms')
})
