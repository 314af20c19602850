import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { IS_FULL } from '../support/full.ts'
import { generateHistory } from '../support/gen-history.ts'
import { startGitHub } from '../support/github.ts'
import { startNodeMirror } from '../support/node-mirror.ts'
import { auditInFull } from './support/audit.ts'
import { test } from './support/far.ts'
import { bash, ELECTRON, expect, MAIN } from './support/machine.ts'
import { previewIn } from './support/preview.ts'

/** Serves a page, and greets each WebSocket. */
const SERVER = `
import { createHash } from 'node:crypto'
import { createServer } from 'node:http'
createServer((_, response) => response.setHeader('content-type', 'text/html').end('<h1>uid ' + process.getuid() + '</h1>'))
  .on('upgrade', ({ headers }, socket) => {
    const accept = createHash('sha1').update(headers['sec-websocket-key'] + '258EAFA5-E914-47DA-95CA-C5AB0DC85B11').digest('base64')
    socket.on('error', () => {})
    socket.write('HTTP/1.1 101 OK\\r\\nUpgrade: websocket\\r\\nConnection: Upgrade\\r\\nSec-WebSocket-Accept: ' + accept + '\\r\\n\\r\\n')
    socket.write(Buffer.from([0x81, 2, 104, 105]))
  })
  .listen(0, '127.0.0.1')`

test('a host is added in Settings, does a task with a preview, and keeps a message while it is unreachable', async ({
  machine,
  addFar,
}) => {
  const far = await addFar('ssh', { files: { 'server.mjs': SERVER } })
  writeFileSync(far.at('known_hosts'), '')
  machine.write('.ssh/config', 'Host devbox gpu-1\n')
  machine.script({ default: [bash('touch made.txt'), { text: 'Made it.' }], next: [{ text: 'Got it once.' }] })
  const box = await machine.launch()
  const { page } = box
  const dialog = page.getByRole('dialog')

  await test.step('ssh asks about its key', async () => {
    await box.button('Settings').click()
    await box.tab('Hosts').click()
    await box.button('Add a host').click()
    await box.button('devbox').click()
    const field = page.getByRole('combobox', { name: 'Machine', exact: true })
    await expect(field).toHaveValue('devbox')
    await box.shot('add')
    await field.fill(`ssh ${far.settings.ssh.join(' ')}`)
    await box.button('Add host').click()
    await expect(dialog).toContainText(/Is this devbox\?.*fingerprint is SHA256:/s)
    await box.shot('key')
    await box.button('Trust this key').click()
    await expect(page.getByRole('region', { name: 'devbox' })).toContainText('connected')
    await auditInFull(box, 'hosts')
  })

  await test.step('a session starts in a folder there', async () => {
    await box.sidebar.getByRole('button', { name: 'New session' }).click()
    await box.choose('Host', 'devbox')
    await box.button('Browse…').click()
    await box.button('api').click()
    await expect(dialog.getByRole('textbox', { name: 'Path' })).toHaveValue(far.folder)
    await box.shot('folder')
    await box.button('Choose').click()
    await box.composer.fill('Make a file')
    await box.shot('start')
    await box.start()
    await expect(box.approval).toContainText('touch made.txt')
    await expect(box.sidebar).toContainText(/api · devbox.*Make a file.*needs you/)
    await box.button('Allow').click()
    await expect(box.turns).toHaveCount(1)
    expect(existsSync(join(far.folder, 'made.txt'))).toBe(true)
  })

  await test.step('a dropped file is copied there', async () => {
    await page.locator('input[type=file]').setInputFiles(machine.write('sales.csv', 'a,b\n'))
    await expect(box.composer).toHaveValue(new RegExp(`^@${far.data}/uploads/\\w+/sales.csv $`))
    expect(readFileSync((await box.composer.inputValue()).slice(1, -1), 'utf8')).toBe('a,b\n')
  })

  const preview = previewIn(box)
  const canFetch = () => preview.evaluate(() => fetch('/', { cache: 'no-store' }).then(Boolean, () => false))
  await test.step('its server is previewed', async () => {
    await box.button('Run').click()
    await page.getByRole('textbox', { name: 'Run command' }).fill('node server.mjs')
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: /^Preview .* :\d+$/ }).click()
    await preview.shows('h1', `uid ${far.uid}`)
    const greeting = () =>
      new Promise((resolve) => {
        new WebSocket(`ws://${location.host}`).onmessage = ({ data }) => resolve(data)
      })
    expect([await preview.evaluate(greeting), await canFetch()]).toEqual(['hi', true])
    await box.shot('session')

    // The far machine's `localhost` is not the browser's.
    const { port } = new URL(await preview.evaluate(() => location.href))
    machine.script({ link: [{ text: `See [the page](http://localhost:${port}/other).` }] })
    await box.send('Where is it? [[link]]')
    await box.transcript.getByRole('link', { name: 'the page' }).click()
    await expect.poll(() => preview.evaluate(() => location.pathname).catch(() => '')).toBe('/other')
  })

  await test.step('the link drops', async () => {
    far.setDown(true)
    await expect(box.sidebar).toContainText('Claude Code · unreachable')
    // The server is still on this machine's loopback, so this shows which way the preview goes.
    expect(await canFetch()).toBe(false)
    await box.send('And then [[next]]')
    const kept = page.getByRole('list', { name: 'Messages not yet sent' })
    await expect(kept).toContainText('And then [[next]]Waits for devbox')
    await box.shot('unreachable')

    // What cannot be known is not reported as absent.
    const panel = page.getByRole('complementary', { name: 'Side panel' })
    await box.tab(/^Changes/).click()
    await expect(panel).toContainText('The changes could not be listed')
    await box.tab('Preview').click()
    await page.keyboard.press('Control+k')
    await dialog.getByRole('combobox').fill('Made it')
    await expect(dialog).toContainText('not searched: devbox')
    await page.keyboard.press('Escape')

    far.setDown(false)
    await expect(box.turns).toHaveCount(3)
    await expect(box.transcript.getByText('Got it once.')).toHaveCount(1)
    await expect(kept).toBeHidden()
    await expect(box.sidebar).not.toContainText('unreachable')
    expect(await canFetch()).toBe(true)
  })

  await test.step('the task comes to this machine', async () => {
    const clone = join(machine.home, 'api')
    await box.composer.fill('Half a thought')
    cpSync(far.folder, clone, { recursive: true })
    cpSync(join(far.home, '.gitconfig'), join(machine.home, '.gitconfig'))
    await page.getByRole('button', { name: 'Actions for Make a file' }).last().click()
    await page.getByRole('menuitem', { name: 'Move to another host…' }).click()
    await expect(dialog.getByRole('combobox', { name: 'The same repository on this machine' })).toHaveValue(clone)
    await box.shot('move')
    await box.button('Move').click()
    await expect(box.transcript).toContainText(/Got it once\..*Moved here from devbox\. The agent remembers/s)
    await expect(box.sidebar.getByText('Make a file')).toHaveCount(1)
    await expect(box.composer).toHaveValue('Half a thought')
    await box.shot('moved')
  })

  if (!IS_FULL) return
  await test.step('and goes there again, with a message', async () => {
    await page.getByRole('button', { name: 'Actions for Make a file' }).last().click()
    await page.getByRole('menuitem', { name: 'Move to another host…' }).click()
    await box.choose('Host', 'devbox')
    const folder = dialog.getByRole('combobox', { name: 'The same repository on devbox' })
    await expect(folder).toHaveValue(far.folder)
    await dialog.getByRole('textbox', { name: /^A message/ }).fill('Carry on [[next]]')
    await folder.fill('~/absent')
    await box.button('Move').click()
    await expect(dialog.getByRole('alert')).toContainText('On devbox: There is no folder')
    await auditInFull(box, 'move-out')
    await folder.fill('~/api')
    await box.button('Move').click()
    await expect(box.transcript.getByText('Got it once.')).toHaveCount(2)
  })
})

test('subcommands reach a host by its name', async ({ machine, addFar }) => {
  const far = await addFar('command')
  machine.settings({ hosts: { box: far.settings, gone: { command: ['false'] } } })
  const hosts = await machine.cli('hosts', '--json')
  expect([hosts.code, hosts.stderr]).toEqual([1, expect.stringContaining('box: Uploading Signalbox')])
  expect(hosts.json()).toMatchObject([
    { name: 'local', reachable: true },
    { name: 'box', reachable: true, problem: null },
    { name: 'gone', reachable: false, problem: 'false ended, and did not say why.' },
  ])

  // The shell here has made `~/api` into a path of this machine.
  const task = ['--agent', 'streaming', '--prompt', 'note=begun until=go say=there', '--wait', '--json']
  const waiting = machine.cli('start', join(machine.home, 'api'), '--host', 'box', ...task)
  await expect.poll(() => existsSync(join(far.home, 'ledger'))).toBe(true)
  far.cut()
  far.write('go', '')
  expect((await waiting).stderr).toContain('The link to box was lost')
  const [started] = (await waiting).json()
  expect(started).toMatchObject({ host: 'box', folder: far.folder, outcome: 'completed', answer: 'there ' })
  expect((await machine.cli('sessions', '--host', 'box', '--json')).json()).toMatchObject([
    { id: started.id, host: 'box' },
  ])
  expect(existsSync(machine.database)).toBe(false)
  expect(await machine.cli('inbox', '--host', 'bx')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('box, gone'),
  })
})

test('every other subcommand takes --host, and a batch outlasts its link', { tag: '@full' }, async ({
  machine,
  addFar,
}) => {
  const spec = '# One\n\nbuild: touch ~/begun; until [ -e ~/go ]; do sleep 0.05; done; echo 1 > one.txt\n'
  const far = await addFar('ssh', { files: { 'specs/one.md': spec } })
  machine.settings({ hosts: { devbox: far.settings } })
  machine.script({ default: [bash('touch made.txt'), { text: 'Made it.' }] })
  const there = (...args) => machine.cli(...args, '--host', 'devbox')

  const [{ id }] = (await there('start', 'api', '--prompt', 'Make a file', '--json')).json()
  await expect.poll(async () => (await there('inbox', '--json')).json()).toHaveLength(1)
  const [request] = (await there('inbox', '--json')).json()
  machine.env.SIGNALBOX_AGENT_SESSION = 'some-session'
  expect((await there('answer', request.id, 'allow')).stderr).toContain('only the user can reach other hosts')
  delete machine.env.SIGNALBOX_AGENT_SESSION
  expect((await there('answer', request.id, 'allow')).code).toBe(0)
  expect((await there('wait', id.slice(0, 8))).stdout).toBe('Made it.\n')
  expect((await there('search', 'Made it', '--json')).json()).toMatchObject([{ session: id }])
  await there('export', id, '--format', 'md', '-o', 'saved.md')
  expect(readFileSync(join(machine.folder, 'saved.md'), 'utf8')).toContain('Made it.')
  expect(await there('export', 'absent', '-o', 'saved.md')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no session absent'),
  })
  expect(readFileSync(join(machine.folder, 'saved.md'), 'utf8')).toContain('Made it.')
  expect((await there('doctor', '--json')).json()).toMatchObject({ data: far.data, problems: [] })
  const judged = await machine.cliWith('{"command":"ls"}\n', 'guard', '--host', 'devbox')
  expect(judged.stdout).toBe((await machine.cliWith('{"command":"ls"}\n', 'guard')).stdout)
  expect((await there('addon', 'list', '--json')).json()).toEqual([])
  const { file } = generateHistory(join(far.home, 'history'), { mb: 0.1 })
  far.own()
  expect((await there('import', file, '--json')).json().sessions).toMatchObject([{ status: 'created' }])

  const run = ['run', 'api/specs', '--agent', 'builds', '--mode', 'auto']
  const env = { ...machine.env, ELECTRON_RUN_AS_NODE: '1' }
  const first = spawn(ELECTRON, [join(MAIN, 'cli.js'), ...run, '--host', 'devbox'], {
    env,
    detached: true,
    stdio: 'ignore',
  })
  await expect.poll(() => existsSync(join(far.home, 'begun'))).toBe(true)
  // As Ctrl-C does, to all of its process group.
  process.kill(-first.pid, 'SIGINT')
  await once(first, 'exit')
  expect((await there('status', 'api/specs')).stdout).toContain('stopped')
  rmSync(join(far.home, 'begun'))

  const running = there(...run)
  await expect.poll(() => existsSync(join(far.home, 'begun'))).toBe(true)
  far.setDown(true)
  far.write('go', '')
  await expect.poll(() => existsSync(join(far.folder, 'one.txt'))).toBe(true)
  far.setDown(false)
  expect(await running).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('merged'),
    stderr: expect.stringContaining('What runs there goes on.'),
  })
  expect((await there('cleanup', 'api/specs')).code).toBe(0)

  far.changeHostKey()
  expect(await there('doctor')).toMatchObject({ code: 1, stdout: expect.stringContaining('host key has changed') })
})

test('a passphrase is asked in a dialog, and a host without Node is offered one', { tag: '@full' }, async ({
  machine,
  addFar,
}) => {
  const far = await addFar('ssh', { passphrase: 'open sesame', hasNode: false })
  const mirror = await startNodeMirror(far)
  machine.env.NODEJS_ORG_MIRROR = mirror.url
  machine.settings({ hosts: { devbox: far.settings } })
  const box = await machine.launch()
  const entry = box.page.getByRole('region', { name: 'devbox' })
  async function signIn() {
    await box.page.getByLabel(/Enter passphrase/).fill('open sesame')
    await box.shot('passphrase')
    await box.button('Continue').click()
  }

  await expect(box.page.getByRole('dialog')).toContainText('Sign in to devbox')
  await box.button('Cancel').click()
  await box.button('Settings').click()
  await box.tab('Hosts').click()
  await expect(entry).toContainText('You did not sign in.')
  await box.button('Try again').click()
  await signIn()
  await expect(entry).toContainText(
    `It has no Node 24 or later. Signalbox can fetch the build for linux-${process.arch} from ${mirror.url}`,
  )
  await box.shot('offer')
  await box.button('Install Node').click()
  await signIn()
  await expect(entry).toContainText('connected')
  mirror.close()

  await box.tab('Agents').click()
  await box.choose('Host', 'devbox')
  await expect(box.page.getByRole('region', { name: 'streaming' })).toBeVisible()
  await auditInFull(box, 'agents-there')
  const { file } = generateHistory(join(far.home, 'history'), { mb: 0.1 })
  far.own()
  await box.tab('Import').click()
  await box.button('Choose…').click()
  await box.page.getByRole('textbox', { name: 'Path' }).fill(dirname(file))
  await box.button('Choose').click()
  await expect(box.page.getByRole('main')).toContainText('1 session imported.')
  await box.tab('Storage').click()
  await expect(box.page.getByRole('main')).toContainText(/for 1 session.*~\/.local\/share\/signalbox/s)

  await expect(box.sidebar).toContainText('· devbox')
  await box.tab('Hosts').click()
  await box.button('Remove').click()
  await box.page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
  await expect(box.sidebar).not.toContainText('devbox')
})

test('a parser runs on the session’s host, and cards come only from this machine', { tag: '@full' }, async ({
  machine,
  addFar,
}) => {
  const far = await addFar('command')
  const parser = (word) =>
    `export const parseStdoutLine = (line, ts) => [{ kind: 'assistant', ts, text: '${word} ' + line }]`
  const manifest = { id: 'echo', agents: [{ type: 'echo', command: ['cat'], uiParser: 'parser.js' }] }
  const addon = '.config/signalbox/addons/echo'
  far.write(`${addon}/addon.json`, JSON.stringify({ ...manifest, renderer: 'card.js' }))
  far.write(`${addon}/card.js`, 'globalThis.ranRemoteCode = true; export default () => {}')
  far.write(`${addon}/parser.js`, parser('theirs'))
  machine.settings({ hosts: { box: far.settings } })
  const box = await machine.launch()
  await box.call('createSession', { agent: 'echo', folder: `box:${far.folder}`, prompt: 'hello' })
  await box.sidebar.getByRole('button', { name: /^hello/ }).click()
  await expect(box.transcript).toContainText('theirs hello')

  far.write(`${addon}/parser.js`, parser('edited'))
  await expect(box.transcript).toContainText('edited hello')
  expect(await box.page.evaluate(() => globalThis.ranRemoteCode)).toBeUndefined()
  expect((await machine.cli('addon', 'list', '--host', 'box', '--json')).json()).toMatchObject([
    { id: 'echo', errors: [] },
  ])
})

test('a worktree there is reviewed, exported and published, and is still listed when its host is down', {
  tag: '@full',
}, async ({ machine, addFar }) => {
  const far = await addFar('ssh')
  const forge = await startGitHub(far.home)
  const shop = forge.addRepository('acme/api')
  // The forge and the project belong to different users.
  appendFileSync(join(far.home, '.gitconfig'), '[safe]\ndirectory = *\n')
  const git = (...args) =>
    execFileSync('git', args, { cwd: far.folder, env: { HOME: far.home, PATH: '/usr/bin:/bin' } })
  git('remote', 'add', 'origin', shop.url)
  git('push', '--quiet', '--set-upstream', 'origin', 'main')
  far.own()
  machine.settings({ hosts: { devbox: far.settings } })
  machine.script({ default: [bash('echo retry > hooks.js'), { text: 'Webhooks are retried.' }] })
  const box = await machine.launch(machine.folder, '--agent', 'terminal')
  const { page } = box
  await box.call('updateProject', { folder: `devbox:${far.folder}`, listed: true })

  await box.sidebar.getByRole('button', { name: 'New session' }).click()
  await box.choose('Host', 'devbox')
  await box.choose('Place', 'New worktree')
  await box.composer.fill('Retry failed webhooks')
  await box.shot('start')
  await box.start()
  await expect(box.approval).toBeVisible()
  await box.sidebar.getByRole('button', { name: /^Inbox/ }).click()
  await expect(page.getByRole('main')).toContainText('api · devbox · retry-failed-webhooks')
  await box.button('Allow').click()
  await box.button('Board').click()
  await box.shot('board')
  await box.button('Review').click()
  await expect(page.getByRole('tabpanel')).toContainText(/hooks\.js.*retry/s)
  await box.shot('review')

  await box.app.evaluate(
    ({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ filePath })
    },
    join(machine.folder, 'saved.md'),
  )
  await page.locator('.session-header .session-menu').click()
  await page.getByRole('menuitem', { name: 'Export as Markdown…' }).click()
  await expect(page.getByText('Exported to ~/storefront/saved.md')).toBeVisible()
  expect(readFileSync(join(machine.folder, 'saved.md'), 'utf8')).toContain('Webhooks are retried.')

  await box.button('Create pull request').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Commit and create pull request' }).click()
  await expect(page.getByRole('region', { name: 'Pull request' })).toContainText('#1')
  expect(shop.git('show', 'retry-failed-webhooks:hooks.js')).toBe('retry')

  await box.composer.fill('Half a thought')
  expect(
    (await machine.cli(far.folder, '--host', 'devbox', '--agent', 'streaming', '--prompt', 'say=opened')).code,
  ).toBe(0)
  await expect(box.transcript.getByRole('article', { name: 'Agent' })).toHaveText('opened')
  await box.sidebar.getByRole('button', { name: /^Retry failed/ }).click()
  await expect(box.turns).toHaveCount(1)
  await box.quit()

  far.setDown(true)
  const next = await machine.launch()
  await expect(next.sidebar).toContainText(/Retry failed webhooks.*unreachable/)
  await expect(next.composer).toHaveValue('Half a thought')
  await next.page.keyboard.press('Control+Shift+P')
  await expect(next.page.getByRole('complementary', { name: 'Side panel' })).toContainText(
    'devbox is unreachableA server there',
  )
  await next.shot('down')
  far.setDown(false)
  await expect(next.transcript).toContainText('Webhooks are retried.')
  await forge.close()
})
