import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from '../e2e/support/machine.ts'
import { generateHistory, NEEDLES } from '../support/gen-history.ts'
import { compare, inTurns, limit } from './support/figures.ts'
import { installProbe, msUntilShown } from './support/page-probes.ts'
import { BIG_MB } from './support/size.ts'
import { memoryMb, untilQuiet } from './support/usage.ts'

const FIRST = 'Turn 1:'

/** Runs in the page: from the start to the end, a screen and a half a frame. Gives the number of frames. */
async function scrollThrough(last) {
  const transcript = document.querySelector('[aria-label=Transcript]')
  let frames = 0
  for (; !transcript.textContent.includes(last); frames++) {
    transcript.scrollBy(0, transcript.clientHeight * 1.5)
    await probe.painted()
  }
  return frames
}

test('a huge session beside a small one', async ({ machine }) => {
  const history = join(machine.home, 'history')
  generateHistory(history, { mb: 1, seed: 2, cwd: '/small' })
  generateHistory(history, { mb: BIG_MB, cwd: '/big' })
  expect((await machine.cli('import', history)).code).toBe(0)
  const sessions = (await machine.cli('sessions', '--json')).json()
  const [small, big] = ['/small', '/big'].map((path) => sessions.find(({ folder }) => folder === path))

  async function open({ id }) {
    const box = await machine.launch('--session', id)
    await expect(box.transcript).toContainText(NEEDLES.newest)
    await installProbe(box.page)
    await untilQuiet(box.app.process().pid)
    return box
  }

  const box = await open(small)
  async function opening({ title }) {
    await box.sidebar.getByRole('button', { name: 'New session' }).click()
    await delay(300)
    const click = await box.sidebar.getByText(title).elementHandle()
    return box.page.evaluate(msUntilShown, { click, text: NEEDLES.newest })
  }
  async function jumping() {
    await delay(300)
    const ms = await box.page.evaluate(msUntilShown, { key: 'Home', text: FIRST })
    await delay(300)
    await box.page.evaluate(msUntilShown, { key: 'End', text: NEEDLES.newest })
    return ms
  }
  const [openBig, jumpBig, openSmall, jumpSmall] = await inTurns(
    15,
    () => opening(big),
    jumping,
    () => opening(small),
    jumping,
  )
  await box.quit()

  for (const [work, figure, baseline] of [
    [`Open ${BIG_MB} MB at its newest message`, openBig, openSmall],
    ['Jump to its first', jumpBig, jumpSmall],
  ]) {
    compare(work, figure, { unit: 'ms', baseline, of: '1 MB', atMost: 1.5 })
    limit('… and within', figure, { unit: 'ms', atMost: 100 })
  }

  async function memoryAfterScrolling(session) {
    const { page, app, quit } = await open(session)
    await page.evaluate(msUntilShown, { key: 'Home', text: FIRST })
    expect(await page.evaluate(scrollThrough, NEEDLES.newest)).toBeGreaterThan(0)
    await untilQuiet(app.process().pid)
    const memory = memoryMb(app.process().pid)
    await quit()
    return memory
  }
  const baseline = await memoryAfterScrolling(small)
  compare('Memory after scrolling through all of it', await memoryAfterScrolling(big), {
    unit: 'MB',
    baseline,
    of: '1 MB',
    atMost: 1.3,
  })
})
