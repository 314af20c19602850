// Uses this version for a few minutes, and keeps what it stored for test/e2e/releases.spec.ts.
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { query } from '../e2e/support/database.ts'
import { test } from '../e2e/support/far.ts'
import { bash, ELECTRON, expect, tool } from '../e2e/support/machine.ts'
import { exportAll, RELEASES } from '../e2e/support/releases.ts'
import { initRepository } from '../support/git.ts'
import { LIST_TABLES, RIGHTLY_EMPTY } from '../support/release-tables.ts'
import {
  bringATask,
  changeAccount,
  dismissAFailure,
  keepAnAttempt,
  makeShop,
  planTwice,
  publishATask,
} from './records.ts'

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))
const { version } = JSON.parse(readFileSync(inProject('package.json'), 'utf8'))

/** A dummy. Only a sign-in to a plan has meters. */
const TOKEN = 'token-of-a-plan'

const SETTINGS = `{
  // Comments must survive.
  "theme": "dark",
  "idleMinutes": 25,
  "sandbox": "never",
  "accounts": { "work": { "agent": "claude_local", "folder": "~/.claude-work" } },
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

async function emptyTables(machine) {
  const counts = (await query(machine, LIST_TABLES)).map(
    ({ name }) => `SELECT '${name}' AS name, count(*) AS n FROM ${name}`,
  )
  return (await query(machine, counts.join(' UNION ALL '))).filter(({ n }) => n === 0).map(({ name }) => name)
}

/** The fixture is published, so it may name neither this machine's folders nor a token. The log is compressed. */
async function expectNothingPrivate(machine, sessions) {
  const checkout = [inProject('.'), realpathSync(inProject('node_modules'))].map((path) =>
    join(path, '.').replace(/\/$/, ''),
  )
  const unwanted = [...checkout, dirname(ELECTRON), TOKEN]
  const texts = [readFileSync(machine.database, 'latin1'), JSON.stringify(sessions)]
  for (const { id } of sessions) texts.push((await machine.cli('export', id, '--format', 'raw')).stdout)
  const found = texts.flatMap((text) =>
    unwanted.filter((each) => text.includes(each)).map((each) => text.substr(text.indexOf(each), 200)),
  )
  expect(found).toEqual([])
}

test(`keep what ${version} stores`, async ({ machine, addFar }) => {
  test.setTimeout(600_000)
  delete machine.env.ANTHROPIC_API_KEY
  machine.env.CLAUDE_CODE_OAUTH_TOKEN = TOKEN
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
  await succeeds('import', machine.write('claude.jsonl', readFileSync(inProject('test/fixtures/history/claude.jsonl'))))
  const shop = await makeShop(machine, inProject('resources/demo'))
  await succeeds('run', '--agent', 'demo', '--mode', 'auto')

  const box = await machine.launch(machine.folder, '--agent', 'acme', '--prompt', 'read notes.txt')
  await expect(box.transcript).toContainText('notes.txt has 2 lines.')
  await keepAnAttempt(machine, box)
  await publishATask(machine, box, shop)
  await dismissAFailure(machine, box, shop)
  await planTwice(box, shop)
  await changeAccount(machine, shop)
  const far = await addFar('command')
  machine.write(
    '.config/signalbox/settings.json',
    SETTINGS.replace('"theme"', `"hosts": ${JSON.stringify({ devbox: far.settings })},\n"theme"`),
  )
  await bringATask(machine, box, far)
  // The host's command names this machine's folders.
  machine.write('.config/signalbox/settings.json', SETTINGS)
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
  await machine.endHost('SIGTERM')

  const sessions = await exportAll(machine)
  expect((await emptyTables(machine)).filter((name) => !(name in RIGHTLY_EMPTY))).toEqual([])
  await expectNothingPrivate(machine, sessions)
  await query(machine, 'VACUUM')
  expect(existsSync(`${machine.database}-wal`) && readFileSync(`${machine.database}-wal`).length).toBeFalsy()
  mkdirSync(kept, { recursive: true })
  writeFileSync(join(kept, 'sessions.json'), `${JSON.stringify(sessions, null, 1)}\n`)
  cpSync(machine.database, join(kept, 'signalbox.db'))
  cpSync(join(machine.home, '.config/signalbox'), join(kept, 'config'), { recursive: true })
})
