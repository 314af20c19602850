import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { throughLauncher } from '../e2e/support/launcher.ts'
import { ELECTRON, expect, MAIN, test } from '../e2e/support/machine.ts'
import { generateHistory } from '../support/gen-history.ts'
import { compare, median, report } from './support/figures.ts'

const BARE = fileURLToPath(new URL('bare/empty.mjs', import.meta.url))
const SESSIONS = 500
const ROUNDS = 15
/** Nothing connects to the window until it is long done, since a debugger would slow it. */
const UNDISTURBED_MS = 2500

/** From the spawn until the first text is painted that each of these `elementtiming` attributes marks. */
async function launchMs(machine, script, marks, check) {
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
  return marks.map((mark) => paints.find(({ identifier }) => identifier === mark).at - start)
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

  const hasTranscript = ({ transcript }) => expect(transcript).toContainText('All done')
  const launch = () => launchMs(machine, join(MAIN, 'index.js'), ['sidebar', 'transcript'], hasTranscript)
  const rounds = []
  for (let round = 0; round < ROUNDS; round++) {
    const [bare] = await launchMs(machine, BARE, ['ready'], ({ page }) => expect(page.getByText('Ready')).toBeVisible())
    const [usable, transcript] = await launch()
    rounds.push({ bare, usable, transcript })
  }
  const typical = (name) => median(rounds.map((round) => round[name]))
  const against = { unit: 'ms', baseline: typical('bare'), of: 'a bare window', atMost: 1.5 }
  compare('Launch to the sidebar and the composer, 500 sessions', typical('usable'), against)
  report('… until the transcript is there too', typical('transcript'), 'ms')
})
