import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { throughLauncher } from '../e2e/support/launcher.ts'
import { ELECTRON, expect, MAIN, test } from '../e2e/support/machine.ts'
import { processesIn } from '../support/processes-in.ts'
import { compare, inTurns } from './support/figures.ts'
import { growSessions } from './support/many-sessions.ts'

const BARE = fileURLToPath(new URL('bare/empty.mjs', import.meta.url))
const ROUNDS = 7
/** Nothing connects to the window until it is long done, since a debugger would slow it. */
const UNDISTURBED_MS = 2500

/** From the spawn until the first text is painted that this `elementtiming` attribute marks. */
async function launchMs(machine, script, mark, check) {
  const command = [ELECTRON, script, ...(process.getuid() === 0 ? ['--no-sandbox'] : [])]
  const options = { env: { ...machine.env, ...machine.display }, connectAfter: delay(UNDISTURBED_MS) }
  const start = Date.now()
  let paints = []
  await throughLauncher(command, options, async (window) => {
    await check(window)
    paints = await window.page.evaluate(
      () =>
        new Promise((resolve) => {
          const timed = ({ identifier, renderTime }) => ({ identifier, at: performance.timeOrigin + renderTime })
          new PerformanceObserver((list) => resolve(list.getEntries().map(timed))).observe({
            type: 'element',
            buffered: true,
          })
        }),
    )
  })
  return paints.find(({ identifier }) => identifier === mark).at - start
}

test('launch to a live transcript', async ({ machine }) => {
  machine.streamingAgent()
  const first = await machine.launch(machine.folder, '--agent', 'streaming', '--prompt', 'items=400 say=Ready')
  await expect(first.turns).toHaveCount(1)
  await first.quit()

  const bare = () => launchMs(machine, BARE, 'ready', ({ page }) => expect(page.getByText('Ready')).toBeVisible())
  const afterQuit = () =>
    launchMs(machine, join(MAIN, 'index.js'), 'transcript', ({ turns }) => expect(turns.last()).toBeVisible())

  /** The session on the screen was in mid-turn, so its run has to be read again from the log. */
  async function afterKill() {
    const box = await machine.launch()
    const word = `at-${Date.now()}`
    await box.send(`items=400 say=${word} wait=600000`)
    await expect(box.transcript.getByText(word, { exact: true })).toBeVisible()
    await box.kill()
    await expect.poll(() => processesIn(machine.home)).toEqual([])
    return afterQuit()
  }

  for (const count of [500, 5000]) {
    await growSessions(machine, count)
    const [baseline, killed, quit] = await inTurns(ROUNDS, bare, afterKill, afterQuit)
    const against = { unit: 'ms', baseline, of: 'a bare window', atMost: 1.8 }
    compare(`Launch to a live transcript, ${count.toLocaleString('en')} sessions`, quit, against)
    compare('… after a kill in mid-turn', killed, against)
  }
})
