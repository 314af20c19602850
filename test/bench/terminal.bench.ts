import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { _electron } from '@playwright/test'
import { ELECTRON, expect, test } from '../e2e/support/machine.ts'
import { createRandom } from '../support/workload/random.ts'
import { createWriter, linesOf } from '../support/workload/writer.ts'
import { compare, inTurns, limit, timed } from './support/figures.ts'

const BARE = fileURLToPath(new URL('bare/terminal.mjs', import.meta.url))
const MEGABYTES = 50

const lastRowIs = (text) =>
  [...document.querySelectorAll('.xterm-rows > div')].map((row) => row.textContent.trim()).findLast(Boolean) === text
const endsWith = (page, text, polling = 50) => page.waitForFunction(lastRowIs, text, { polling, timeout: 0 })

test('a flood in a terminal', async ({ machine }) => {
  const megabyte = `${linesOf(createWriter(createRandom(1)).logLine, 1e6).join('\n')}\n`
  const file = machine.write('flood.txt', megabyte.repeat(MEGABYTES))
  const command = (round) => `cat ${file}; echo round ${round}; sleep 600`

  machine.write('.bash_profile', `PS1='$ '`)
  const { page, app } = await machine.launch(machine.folder, '--agent', 'terminal')
  async function type(line) {
    await endsWith(page, '$')
    await page.keyboard.insertText(line)
    await page.keyboard.press('Enter')
  }
  await type('stty size; sleep 600')
  const [rows, cols] = (await page.getByText(/^\d+\s\d+$/).textContent()).split(/\s/).map(Number)
  await page.keyboard.press('Control+c')

  const bare = await _electron.launch({
    executablePath: ELECTRON,
    args: [BARE],
    env: { ...machine.env, ...machine.display },
    chromiumSandbox: process.getuid() !== 0,
  })
  const barePage = await bare.firstWindow()
  await barePage.waitForLoadState()
  await barePage.evaluate(
    (size) => {
      const terminal = new Terminal({ ...size, fontSize: 12 })
      terminal.open(document.getElementById('terminal'))
      pty.onData((text) => terminal.write(text, () => pty.acknowledge(text.length)))
    },
    { rows, cols },
  )
  const raise = (which) => which.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].moveTop())

  const [ours, baseline] = await inTurns(
    3,
    async (round) => {
      await raise(app)
      await type(command(round))
      const took = await timed(() => endsWith(page, `round ${round}`))
      await page.keyboard.press('Control+c')
      return took
    },
    async (round) => {
      await raise(bare)
      await barePage.evaluate(([line, size]) => pty.run(line, size), [command(round), { rows, cols }])
      return timed(() => endsWith(barePage, `round ${round}`))
    },
  )
  await bare.close()
  compare(`cat of ${MEGABYTES} MB in a terminal`, ours, { unit: 'ms', baseline, of: 'bare xterm.js', atMost: 1 / 0.7 })

  const [interrupt] = await inTurns(7, async () => {
    await type('yes')
    await expect(page.locator('.xterm-rows')).toContainText('yyyy')
    await delay(1000)
    return timed(() => Promise.all([page.keyboard.press('Control+c'), endsWith(page, '$', 'raf')]))
  })
  limit('Ctrl+C during yes, until the prompt shows', interrupt, { unit: 'ms', atMost: 200 })
})
