import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { generateHistory } from '../support/gen-history.ts'
import { audit } from './support/audit.ts'
import { test } from './support/far.ts'
import { bash, expect } from './support/machine.ts'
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
    await audit(box, 'hosts')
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
    far.setDown(false)
    await expect(box.turns).toHaveCount(2)
    await expect(box.transcript.getByText('Got it once.')).toHaveCount(1)
    await expect(kept).toBeHidden()
    await expect(box.sidebar).not.toContainText('unreachable')
    expect(await canFetch()).toBe(true)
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
  const task = ['--agent', 'streaming', '--prompt', 'say=there', '--wait', '--json']
  const [started] = (await machine.cli('start', join(machine.home, 'api'), '--host', 'box', ...task)).json()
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

  const running = there('run', 'api/specs', '--agent', 'builds', '--mode', 'auto')
  await expect.poll(() => existsSync(join(far.home, 'begun'))).toBe(true)
  far.cut()
  expect(await running).toMatchObject({ code: 1, stderr: expect.stringContaining('What runs there goes on.') })
  far.write('go', '')
  await expect.poll(() => existsSync(join(far.folder, 'one.txt'))).toBe(true)
  await expect.poll(async () => (await there('status', 'api/specs')).stdout).toContain('merged')
  expect((await there('cleanup', 'api/specs')).code).toBe(0)

  far.changeHostKey()
  expect(await there('doctor')).toMatchObject({ code: 1, stdout: expect.stringContaining('host key has changed') })
})
