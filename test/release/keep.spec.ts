// Uses this version for a minute, and keeps what it stored for test/e2e/releases.spec.ts.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { bash, expect, test, tool } from '../e2e/support/machine.ts'
import { exportAll, RELEASES } from '../e2e/support/releases.ts'
import { initRepository } from '../support/git.ts'

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))
const { version } = JSON.parse(readFileSync(inProject('package.json'), 'utf8'))

const SETTINGS = `{
  // Comments must survive.
  "theme": "dark",
  "idleMinutes": 25,
  "agents": { "echo": { "name": "Echo", "command": "cat" } },
}
`

/** One addon with all that an addon can have: an agent, its parser, and a card. */
function makeAddon(folder) {
  cpSync(inProject('resources/addon-starters/card'), folder, { recursive: true })
  cpSync(inProject('resources/addons/acme'), folder, { recursive: true })
  const manifest = JSON.parse(readFileSync(join(folder, 'addon.json'), 'utf8'))
  writeFileSync(join(folder, 'addon.json'), JSON.stringify({ ...manifest, renderer: 'index.tsx' }, null, 2))
  return folder
}

test(`keep what ${version} stores`, async ({ machine }) => {
  const kept = join(RELEASES, version)
  expect(existsSync(kept), 'A release’s fixtures are never replaced.').toBe(false)
  const succeeds = async (...args) => expect(await machine.cli(...args)).toMatchObject({ code: 0 })

  cpSync(inProject('resources/demo'), machine.folder, { recursive: true })
  const repo = initRepository(machine.folder, machine.home)
  repo.commit({ 'notes.txt': 'one\ntwo\n' })
  repo.git('config', 'user.name', 'Test')
  repo.git('config', 'user.email', 'test@example.com')
  machine.write('.config/signalbox/settings.json', SETTINGS)
  await succeeds('addon', 'install', makeAddon(join(machine.home, 'addon')))
  const history = readFileSync(inProject('test/fixtures/history/codex-older.jsonl'))
  await succeeds('import', machine.write('history.jsonl', history))
  await succeeds('run', '--agent', 'demo', '--mode', 'auto')

  const box = await machine.launch(machine.folder, '--agent', 'acme', '--prompt', 'read notes.txt')
  await expect(box.transcript).toContainText('notes.txt has 2 lines.')
  machine.script({
    default: [
      bash('touch Größe.txt'),
      tool('Write', { file_path: join(machine.folder, 'new.txt'), content: 'three\n' }),
      bash('seq 1 5000; ls nowhere'),
      { thinking: 'That was all.', text: 'Made **two** files: 完了.' },
    ],
  })
  await succeeds(machine.folder, '--prompt', 'Make two files')
  await box.button('Always allow touch here').click()
  await expect(box.approval).toContainText('new.txt')
  await box.button('Allow').click()
  await expect(box.turns).toHaveCount(1)
  await box.composer.fill('An unsent draft')
  await box.page.keyboard.press('ControlOrMeta+i')
  await box.sidebar.getByRole('button', { name: /^Make two files/ }).click()
  await box.quit()

  const sessions = await exportAll(machine)
  expect(existsSync(`${machine.database}-wal`) && readFileSync(`${machine.database}-wal`).length).toBeFalsy()
  mkdirSync(kept, { recursive: true })
  writeFileSync(join(kept, 'sessions.json'), `${JSON.stringify(sessions, null, 1)}\n`)
  cpSync(machine.database, join(kept, 'signalbox.db'))
  cpSync(join(machine.home, '.config/signalbox'), join(kept, 'config'), { recursive: true })
})
