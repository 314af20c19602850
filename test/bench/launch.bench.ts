import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { throughLauncher } from '../e2e/support/launcher.ts'
import { ELECTRON, expect, MAIN, test } from '../e2e/support/machine.ts'
import { generateHistory } from '../support/gen-history.ts'
import { compare, inTurns } from './support/figures.ts'

const BARE = fileURLToPath(new URL('bare/empty.mjs', import.meta.url))
const SESSIONS = 500
/** Nothing connects to the window until it is long done, since a debugger would slow it. */
const UNDISTURBED_MS = 4000

/** From the spawn until the page's largest content has been painted. */
async function launchMs(machine, script, isUsable) {
  const command = [ELECTRON, script, ...(process.getuid() === 0 ? ['--no-sandbox'] : [])]
  const options = { env: { ...machine.env, ...machine.display }, connectAfter: delay(UNDISTURBED_MS) }
  const start = Date.now()
  let painted = Number.NaN
  await throughLauncher(command, options, async (window) => {
    await isUsable(window)
    painted = await window.page.evaluate(
      () =>
        new Promise((resolve) => {
          const tell = (list) => resolve(performance.timeOrigin + list.getEntries().at(-1).startTime)
          new PerformanceObserver(tell).observe({ type: 'largest-contentful-paint', buffered: true })
        }),
    )
  })
  return painted - start
}

test('launch with 500 stored sessions', async ({ machine }) => {
  const history = join(machine.home, 'history')
  for (let seed = 1; seed <= SESSIONS; seed++)
    generateHistory(history, { seed, mb: 0.2, cwd: `/projects/p${seed % 20}` })
  const { sessions } = (await machine.cli('import', history, '--json')).json()
  expect(sessions).toHaveLength(SESSIONS)
  const first = await machine.launch('--session', sessions[0].id)
  await expect(first.transcript).toContainText('All done')
  await first.quit()

  const [ours, baseline] = await inTurns(
    7,
    () => launchMs(machine, join(MAIN, 'index.js'), ({ transcript }) => expect(transcript).toContainText('All done')),
    () => launchMs(machine, BARE, ({ page }) => expect(page.getByText('Ready')).toBeVisible()),
  )
  compare('Launch to the last session, 500 stored', ours, { unit: 'ms', baseline, of: 'a bare window', atMost: 1.5 })
})
