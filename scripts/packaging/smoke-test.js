import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { expect as baseExpect, chromium } from '@playwright/test'
import { SetupError } from '../lib/script.js'

/** @typedef {{ cwd: string, env: NodeJS.ProcessEnv }} Place */

/** Every wait is for a condition. A first start can be slow: the system checks the program, or Rosetta translates it. */
const TIMEOUT_MS = 120_000
const expect = baseExpect.configure({ timeout: TIMEOUT_MS })

/**
 * @param {string} command
 * @param {string[]} args Plain words: on Windows they pass through a shell, which a .cmd file needs.
 * @param {Place} place
 */
function start(command, args, place) {
  return process.platform === 'win32'
    ? spawn(`"${command}" ${args.join(' ')}`, { ...place, shell: true })
    : spawn(command, args, place)
}

/** @param {import('@playwright/test').Page} page */
export async function useDemo(page) {
  /** @param {string} name */
  const press = (name) => page.getByRole('button', { name, exact: true }).click()
  await press('Try the demo')
  for (const asked of ['node --test', 'Math.round(net', 'node --test']) {
    await expect(page.getByRole('region', { name: 'Approval' })).toContainText(asked)
    await press('Allow')
  }
  await expect(page.getByRole('region', { name: 'Transcript' })).toContainText('The tests pass.')

  await press('Open a terminal')
  const terminal = page.getByRole('region', { name: 'Terminal' })
  await expect(terminal).toContainText('storefront')
  await terminal.getByRole('textbox', { name: 'Terminal input' }).focus()
  // The command works in every shell, and its answer is not in its echo.
  await page.keyboard.type('node -p "40000 + 2"\n')
  await expect(terminal).toContainText('40002')
}

/**
 * @param {string} command
 * @param {Place} place
 */
async function useWindow(command, place) {
  const app = start(command, ['--remote-debugging-port=0'], place)
  const exited = once(app, 'exit')
  let printed = ''
  app.stderr.on('data', (chunk) => {
    printed += chunk
  })
  try {
    const address = () => printed.match(/(ws:\S+)\s/)?.[1]
    await expect.poll(() => address() ?? app.exitCode ?? app.signalCode).not.toBeNull()
    const browser = await chromium.connectOverCDP(address() ?? fail(`The app did not start:\n${printed}`))
    const context = browser.contexts()[0] ?? fail('The app has no window.')
    context.setDefaultTimeout(TIMEOUT_MS)
    try {
      await useDemo(context.pages()[0] ?? (await context.waitForEvent('page')))
    } finally {
      // On Windows a signal would end only the shell. The app quits without answering this.
      void (await browser.newBrowserCDPSession()).send('Browser.close').catch(() => {})
      await expect.poll(() => app.exitCode).toBe(0)
    }
  } finally {
    app.kill()
    await exited
  }
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  throw new SetupError(message)
}

/**
 * Uses each native part once: esbuild, the window, node-pty and SQLite.
 * @param {string} command
 * @param {Place} place
 */
export async function smokeTest(command, place) {
  /** @param {string[]} args */
  async function run(...args) {
    const child = start(command, args, place)
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')])
    return code === 0 ? stdout : fail(`\`signalbox ${args.join(' ')}\` exited with ${code}:\n${stdout}${stderr}`)
  }

  await run('addon', 'new', 'my-card')
  await run('addon', 'check', 'my-card')
  await useWindow(command, place)
  /** @type {{ id: string, title: string }[]} */
  const sessions = JSON.parse(await run('sessions', '--json'))
  const { id } = sessions.find(({ title }) => title.startsWith('The cart total')) ?? fail('The demo left no session.')
  expect(await run('export', id)).toContain('The tests pass.')
}
