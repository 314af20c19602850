import { mkdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from './support/machine.ts'

test('the log and doctor tell what went wrong, with no secret and nothing of the conversation', async ({ machine }) => {
  const data = dirname(machine.database)
  mkdirSync(data, { recursive: true, mode: 0o755 })
  const log = () => readFileSync(join(data, 'logs/signalbox.log'), 'utf8')
  const leaky = machine.write('leaky', '#!/bin/sh\necho "refused $MY_TOKEN and $ANTHROPIC_API_KEY" >&2\nexit 3\n', {
    mode: 0o755,
  })
  machine.settings({ agents: { claude_local: { path: leaky, env: { MY_TOKEN: 'from-the-settings' } } } })

  const box = await machine.launch(machine.folder, '--prompt', 'My private plan')
  await expect.poll(async () => (await box.sessions())[0]?.status).toBe('failed')
  await box.page.evaluate(() => console.error('The page met from-the-settings'))
  await box.app.evaluate(() => {
    void Promise.reject(new Error(`Main met ${process.env.ANTHROPIC_API_KEY} in ${process.env.HOME}/x`))
  })
  const shown = await box.app.evaluate(
    ({ Menu, shell }) =>
      new Promise((resolve) => {
        shell.showItemInFolder = resolve
        Menu.getApplicationMenu().getMenuItemById('showLog').click()
      }),
  )
  expect(shown).toBe(join(data, 'logs/signalbox.log'))
  await expect.poll(log).toContain('error In the window: The page met [hidden]')
  await box.quit()

  expect(statSync(data).mode & 0o777).toBe(0o700)
  expect(log()).toMatch(/^\S+ info Started Signalbox \d.* on Electron \d.*info Quit\n$/s)
  expect(log()).toMatch(/error Unhandled in main: Error: Main met \[hidden\] in ~\/x\n +at /)

  const [text, json] = await Promise.all([machine.cli('doctor'), machine.cli('doctor', '--json')])
  expect(text.stdout).toContain('refused [hidden] and [hidden]')
  expect(text.stdout).toMatch(/Git: .*\d\.\d+.*Data: ~\/\.local\/share\/signalbox \(1 session, /s)
  expect(text.stdout).toMatch(/error Session \w+ of claude_local failed/)
  expect(json.json()).toMatchObject({ data, log: shown, database: { sessions: 1 } })
  expect(log() + text.stdout + json.stdout).not.toMatch(/from-the-settings|dummy-key|private plan/)
  expect(log() + text.stdout).not.toContain(machine.home)
})
