// The window's part of the kills in test/soak. Playwright lets go of a page that has crashed, so main is asked instead.

import { fileURLToPath } from 'node:url'
import { EVENT_CHANNEL } from '../../src/core/contract/addresses.ts'
import { makeKills, TIMEOUT_MS, titleOf, waitFor } from '../soak/support/kills.ts'
import { completeRig, settingsWith } from '../soak/support/rig.ts'
import { SCENARIOS } from '../soak/support/scenarios.ts'
import { createShown } from '../soak/support/shown.ts'
import { query } from './support/database.ts'
import { expect, test } from './support/machine.ts'

const GONE = { ok: false, error: 'The page was killed.' }
const LISTEN = `window.heard = []
  for (const name of ['session', 'transcript']) void signalbox.on(name, (payload) => void heard.push([name, payload]))`

/** The app, with one window. The victim is that window's renderer. */
async function startWindowRig(machine) {
  machine.settings(
    settingsWith((script) => [process.execPath, fileURLToPath(new URL(`../support/${script}`, import.meta.url))]),
  )
  const { app, sidebar } = await machine.launch()
  await expect(sidebar).toBeVisible()
  const shown = createShown()
  const inMain = (code) => app.evaluate((electron, code) => Function('electron', code)(electron), code)
  const PAGE = 'electron.BrowserWindow.getAllWindows()[0].webContents'
  let renderer = null
  let killed = null
  let onKill = null

  /** A page that is killed never answers. */
  const inPage = (code) => Promise.race([inMain(`return ${PAGE}.executeJavaScript(${JSON.stringify(code)})`), killed])
  const call = (name, input = {}) => inPage(`signalbox.${name}(${JSON.stringify(input)})`)
  const listSessions = async () => JSON.parse((await call('boot')).value.sessionsJson)
  const isOnScreen = (text) => inPage(`document.body.textContent.includes(${JSON.stringify(text)})`)

  async function attach() {
    killed = new Promise((resolve) => (onKill = () => resolve(GONE)))
    renderer = await inMain(`const page = ${PAGE}
      globalThis.reloaded = new Promise((resolve) => page.once('did-finish-load', () => resolve()))
      return page.getOSProcessId()`)
    await waitFor('the page', () => isOnScreen('New session'))
    await inPage(LISTEN)
    shown.hear('hostSnapshot', { sessions: await listSessions() })
  }
  await attach()

  return completeRig({
    home: machine.home,
    shown,
    call,
    listSessions,
    hasVictim: () => true,
    isOwnProcess: ({ pid, command }) => pid === app.process().pid || / --type=|crashpad/.test(command),
    expectOnScreen: (text) => waitFor(`“${text}” to be on the screen`, () => isOnScreen(text)),
    expectSound: async () =>
      expect(await query(machine, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]),

    async open(session) {
      await inMain(`${PAGE}.send('${EVENT_CHANNEL}', 'show', '${session}')`)
      await waitFor('the session', () => inPage('Boolean(document.querySelector(".session-header"))'))
    },

    async look() {
      for (const [name, payload] of await inPage('heard.splice(0)')) shown.hear(name, payload)
    },

    kill() {
      process.kill(renderer, 'SIGKILL')
      onKill()
      return true
    },

    async recover() {
      await inMain('return reloaded')
      await attach()
      const pages = await inMain("return electron.app.getAppMetrics().filter(({ type }) => type === 'Tab')")
      expect(pages.map(({ pid }) => pid)).toEqual([renderer])
    },
  })
}

for (const activity of ['turn', 'merge', 'import']) {
  test(titleOf('window', activity), { tag: '@full' }, async ({ machine }) => {
    test.setTimeout(TIMEOUT_MS)
    const rig = await startWindowRig(machine)
    await makeKills('window', activity, (kills) => SCENARIOS[activity](rig, kills))
  })
}
