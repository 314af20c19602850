import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { initRepository } from '../support/git.ts'
import { expect, test } from './support/machine.ts'
import { exportOne, RELEASES } from './support/releases.ts'

for (const version of readdirSync(RELEASES)) {
  // The oldest takes every step of the migration.
  test(`what ${version} stored opens whole`, { tag: version === '0.1.0' ? [] : '@full' }, async ({ machine }) => {
    const kept = join(RELEASES, version)
    const config = join(machine.home, '.config/signalbox')
    cpSync(join(kept, 'config'), config, { recursive: true })
    cpSync(join(kept, 'signalbox.db'), machine.database)
    // test/main/cli/releases.test.ts compares every session.
    const [first] = JSON.parse(readFileSync(join(kept, 'sessions.json'), 'utf8'))

    await test.step('the commands that only read need no migration, and make none', async () => {
      expect(await exportOne(machine, first.id)).toMatchObject(first)
      expect((await machine.cli('search', 'GRÖSSE', '--kind', 'command', '--json')).json()).toHaveLength(1)
      initRepository(machine.folder, machine.home).commit({ 'specs/one.md': '# One' })
      expect((await machine.cli('status', '--json')).json().workstreams).toMatchObject([{ id: 'one', state: 'new' }])
      rmSync(machine.folder, { recursive: true })
      mkdirSync(machine.folder)
      expect(readFileSync(machine.database).equals(readFileSync(join(kept, 'signalbox.db')))).toBe(true)
    })

    const box = await machine.launch()
    const { page, sidebar, transcript } = box

    await test.step('the last session, with its draft and the addon’s card', async () => {
      await expect(transcript).toContainText('Made two files: 完了.')
      await expect(box.composer).toHaveValue('An unsent draft')
      await expect(page.locator('.starter-card')).toContainText('ls nowhere')
    })

    await test.step('its items and every byte of its output', async () => {
      expect(await exportOne(machine, first.id)).toMatchObject(first)
      expect((await machine.cli('search', 'GRÖSSE', '--kind', 'command', '--json')).json()).toMatchObject([
        { title: 'Make two files', step: 'touch Größe.txt' },
      ])
    })

    await test.step('the parser’s items, the run of specs, decisions and rules', async () => {
      await sidebar.getByRole('button', { name: /^read notes.txt/ }).click()
      await expect(transcript.getByRole('article', { name: 'Agent' })).toHaveText(['notes.txt has 2 lines.'])
      await page.keyboard.press('ControlOrMeta+i')
      await box.tab('History').click()
      await expect(page.getByRole('list', { name: 'Decisions' })).toContainText('touch Größe.txt')
      await box.openWorkstreams()
      await expect(page.getByText('4 of 4 merged').first()).toBeVisible()
      await box.button('Settings').click()
      await box.tab('Permissions').click()
      await expect(box.button('Remove touch')).toBeVisible()
    })

    await test.step('the settings, and the agents that they and the addon define', async () => {
      expect(await box.app.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark')
      await machine.cli(machine.folder, '--agent', 'echo', '--prompt', 'Is anyone there?')
      await expect(transcript.getByText('Is anyone there?')).toHaveCount(2)
      await machine.cli(machine.folder, '--agent', 'acme', '--prompt', 'List it')
      await expect(transcript).toContainText('This folder has 0 entries.')
      await expect(page.getByRole('alert')).toHaveCount(0)
      const settingsIn = (folder) => readFileSync(join(folder, 'settings.json'), 'utf8')
      expect(settingsIn(config)).toBe(settingsIn(join(kept, 'config')))
    })
  })
}
