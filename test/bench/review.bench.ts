import { execFileSync } from 'node:child_process'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from '../e2e/support/machine.ts'
import { initRepository } from '../support/git.ts'
import { limit, median, report, timed } from './support/figures.ts'
import { installProbe, msUntilReviewed, watchKeys } from './support/page-probes.ts'

const FILES = 2000
const LINES = 150
/** Five runs of five lines, each removed and added: 50 changed lines in each file. */
const isChanged = (line) => line % 30 >= 10 && line % 30 < 15
const ROUNDS = 7

function filesOf(version) {
  const lineOf = (file, line) =>
    `export const price${line} = total(cart${file}, ${isChanged(line) ? version : 0}) // line ${line}\n`
  const textOf = (file) => Array.from({ length: LINES }, (_, line) => lineOf(file, line)).join('')
  return Object.fromEntries(Array.from({ length: FILES }, (_, file) => [`src/${file % 40}/f${file}.ts`, textOf(file)]))
}

/** Runs in the page: reads on a screen at a time, then drags through all of it. Gives how many files were drawn. */
async function scrollThrough() {
  const scroller = document.querySelector('.review-scroll')
  const drawn = new Set()
  for (let screens = 0; screens < 400; screens++) {
    scroller.scrollBy(0, scroller.clientHeight)
    do await probe.painted()
    while (scroller.querySelector('.review-loading'))
    for (const lines of scroller.querySelectorAll('.review-lines')) drawn.add(lines.parentElement.dataset.path)
  }
  for (let frames = 0; frames < 300; frames++) {
    scroller.scrollBy(0, scroller.scrollHeight / 250)
    await probe.painted()
  }
  return drawn.size
}

test('a review of 2,000 files', async ({ machine }) => {
  machine.streamingAgent('wait=1')
  const repository = initRepository(machine.folder, machine.home)
  repository.commit(filesOf(0))
  const box = await machine.launch(machine.folder, '--agent', 'streaming', '--prompt', 'Go')
  const { page } = box
  await expect(box.turns).toHaveCount(1)
  await page.setViewportSize({ width: 1520, height: 900 })
  await installProbe(page)
  const strip = page.getByRole('button', { name: /^Show the changes/ })
  await strip.click()

  const env = { HOME: machine.home, PATH: process.env.PATH }
  const gitDiff = () => execFileSync('git', ['diff'], { cwd: machine.folder, env, maxBuffer: 2 ** 28 })
  const [opening, baseline] = [[], []]
  for (let version = 1; version <= ROUNDS; version++) {
    await box.button('Hide the side panel').click()
    await delay(3000)
    // The app learns of none of this until the review is opened.
    repository.write(filesOf(version))
    await delay(1500)
    baseline.push(await timed(gitDiff))
    opening.push(await page.evaluate(msUntilReviewed, { button: await strip.elementHandle(), text: `, ${version})` }))
  }
  await expect(page.locator('.review-bar')).toContainText(/\+50000 −50000.*0 of 2,000 viewed/)
  report('git diff of 2,000 files and 100,000 changed lines', median(baseline), 'ms')
  limit('Open their review', median(opening), { unit: 'ms', atMost: 2 * median(baseline) + 200 })

  await watchKeys(page)
  expect(await page.evaluate(scrollThrough)).toBeGreaterThan(150)
  limit('Longest task while it scrolls', await page.evaluate(() => probe.longestTask), { unit: 'ms', atMost: 100 })
})
