import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from '../e2e/support/machine.ts'
import { compare, inTurns } from './support/figures.ts'
import { growSessions } from './support/many-sessions.ts'
import { installProbe } from './support/page-probes.ts'

const ROUNDS = 21
const REST_MS = 150
/** The palette's code is loaded a few seconds after launch. */
const SETTLE_MS = 6000

/** Runs in the page: does one thing, and gives the time until an element that matches, and has this text, is painted. */
async function msUntilPainted({ key, type, click, rename, selector, text = '' }) {
  const isShown = () => [...document.querySelectorAll(selector)].some((each) => each.textContent.includes(text))
  if (isShown()) throw new Error(`${selector} is shown already.`)
  const start = performance.now()
  if (key) dispatchEvent(new KeyboardEvent('keydown', { ...key, ctrlKey: true }))
  if (type) document.execCommand('insertText', false, type)
  if (rename) void window.signalbox.renameSession(rename)
  click?.click()
  do {
    await probe.painted()
    if (performance.now() - start > 10_000) throw new Error(`${selector} never showed “${text}”.`)
  } while (!isShown())
  return performance.now() - start
}

/** Each screen's time, by its name. */
async function measure(machine, sessions) {
  const box = await machine.launch('--session', sessions[0].id)
  await expect(box.transcript).toContainText('All done')
  await installProbe(box.page)
  await delay(SETTLE_MS)
  const time = (step) => delay(REST_MS).then(() => box.page.evaluate(msUntilPainted, step))
  const rows = box.sidebar.locator('.session-row > button.row')
  const views = await box.sessions()
  const topTitle = await rows.first().locator('[elementtiming]').textContent()
  const top = views.find(({ title }) => title === topTitle)

  async function switchTo(row) {
    const text = (await row.locator('[elementtiming]').textContent()).slice(0, 60)
    return time({
      click: await row.elementHandle(),
      selector: '.session:has(.transcript article) .session-header',
      text,
    })
  }

  const steps = {
    'Show the sidebar': async () => {
      await box.page.keyboard.press('Control+b')
      await expect(box.sidebar).toBeHidden()
      return time({ key: { key: 'b', code: 'KeyB' }, selector: '.session-row' })
    },
    'A change to a session, until its row shows it': (round) => {
      const title = `Renamed in round ${round}`
      return time({ rename: { session: top.id, title }, selector: '.session-row', text: title })
    },
    'Open the board': async () =>
      time({ click: await box.button('Board').elementHandle(), selector: '.board-column > :nth-child(2)' }),
    'Open the inbox': async () => time({ click: await box.button('Inbox').elementHandle(), selector: '.inbox-view' }),
    'Open the palette': () => time({ key: { key: 'k', code: 'KeyK' }, selector: '.palette .menu-item' }),
    'A letter in the palette': async () => {
      const ms = await time({ type: 't', selector: '.palette .menu-item', text: 'for “t”' })
      await box.page.keyboard.press('Escape')
      return ms
    },
    'Switch sessions': async (round) => {
      await switchTo(rows.nth(1))
      return switchTo(rows.nth(2 + (round % 5)))
    },
  }
  const figures = await inTurns(ROUNDS, ...Object.values(steps))
  await box.quit()
  return new Map(Object.keys(steps).map((name, at) => [name, figures[at]]))
}

test('the window with thousands of sessions', async ({ machine }) => {
  const few = await measure(machine, await growSessions(machine, 50))
  for (const count of [500, 5000]) {
    for (const [name, figure] of await measure(machine, await growSessions(machine, count))) {
      const against = { unit: 'ms', baseline: few.get(name), of: 'with 50', atMost: 1.5 }
      compare(`${name}, ${count.toLocaleString('en')} sessions`, figure, against)
    }
  }
})
