import { setTimeout as delay } from 'node:timers/promises'
import { expect } from '@playwright/test'

/** The parts of the window that most tests use, found as a screen reader would find them. */
export function windowParts(page) {
  const composer = page.getByRole('textbox', { name: 'Message' })
  const transcript = page.getByRole('region', { name: 'Transcript' })
  const approval = page.getByRole('region', { name: 'Approval' })
  const button = (name) => page.getByRole('button', { name, exact: true })

  /** Calls the bridge as the page would, which is once main has started, and gives the value. */
  async function call(name, input = {}) {
    const ask = () => page.evaluate(([name, input]) => window.signalbox[name](input), [name, input])
    let result = await ask()
    while (result.code === 'disconnected') result = await delay(50).then(ask)
    if (!result.ok) throw new Error(result.error)
    return result.value
  }

  return {
    call,
    sessions: async () => JSON.parse((await call('boot')).sessionsJson),
    page,
    composer,
    transcript,
    approval,
    button,
    sidebar: page.getByRole('navigation', { name: 'Sessions' }),
    queue: page.getByRole('list', { name: 'Queued messages' }),
    turns: page.locator('.turn-end'),
    step: (name) => transcript.getByRole('button', { name }),
    tab: (name) => page.getByRole('tab', { name }),

    async send(text) {
      await composer.fill(text)
      await composer.press('Enter')
    },

    /** Starts a session from the start screen, whose own composer must be gone before anything is typed. */
    async start() {
      await button('Start session').click()
      await expect(button('Start session')).toBeHidden()
    },

    async showRawLog() {
      await page.locator('.session-header .session-menu').click()
      await page.getByRole('menuitem', { name: 'Show the raw log' }).click()
    },

    async openWorkstreams() {
      await button('Board').click()
      await button('Run specs…').click()
    },

    async choose(picker, choice) {
      await page.getByRole('button', { name: new RegExp(`^${picker}:`) }).click()
      await page.getByRole('menuitemradio', { name: new RegExp(`^${choice}`) }).click()
      await expect(page.getByRole('button', { name: new RegExp(`^${picker}: ${choice}(,|$)`) })).toBeVisible()
    },
  }
}
