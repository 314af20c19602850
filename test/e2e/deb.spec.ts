import { chmodSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { ROOT } from '../../scripts/lib/paths.js'
import { processesIn } from '../support/processes-in.ts'
import { expectConfinedMerge } from './support/confined-merge.ts'
import { ordinaryUser, packageManager } from './support/debian.ts'
import { INSTALL_ENV, run } from './support/installing.ts'
import { throughLauncher } from './support/launcher.ts'
import { bash, expect, test } from './support/machine.ts'

// biome-ignore lint/suspicious/noSkippedTests: only Debian and its kin can make a .deb
test.skip(!existsSync('/usr/bin/dpkg'), 'This system has no dpkg.')
test.describe.configure({ mode: 'serial', timeout: 360_000 })

const ARTIFACT = `<boltArtifact id="copy" title="A copy">
<boltAction type="file" filePath="built.txt">From the builder</boltAction>
<boltAction type="shell">cp built.txt copied.txt</boltAction>
</boltArtifact>`

let scratch: string
let system: ReturnType<typeof packageManager>
const installed = (path) => join(system.root, 'usr', path)
const modeOf = (file) => (lstatSync(file).mode & 0o7777).toString(8)

test.beforeAll(async () => {
  test.setTimeout(360_000)
  scratch = mkdtempSync(join(tmpdir(), 'sb-deb-'))
  chmodSync(scratch, 0o755)
  const output = join(scratch, 'dist')
  await run(process.execPath, [join(ROOT, 'scripts/package.js'), 'deb', '--fast', '--output', output], {
    env: INSTALL_ENV,
  })
  const deb = join(
    output,
    readdirSync(output).find((name) => name.endsWith('.deb')),
  )
  system = packageManager(scratch)
  await system.install(deb)
})

test.afterAll(async () => {
  if (system && existsSync(installed('lib/signalbox'))) await system.uninstall()
  rmSync(scratch, { recursive: true, force: true })
})

test('the package has its desktop entry, icon, licences and fuses, and no development dependency', {
  tag: '@full',
}, async () => {
  const entry = readFileSync(installed('share/applications/signalbox.desktop'), 'utf8')
  expect(existsSync(installed(`bin/${entry.match(/^Exec=(\S+)/m)[1]}`))).toBe(true)
  expect(existsSync(installed(`share/icons/hicolor/256x256/apps/${entry.match(/^Icon=(.+)/m)[1]}.png`))).toBe(true)
  expect(modeOf(installed('lib/signalbox/chrome-sandbox'))).toBe('4755')

  expect(readdirSync(installed('lib/signalbox'))).toEqual(
    expect.arrayContaining(['LICENSE.electron.txt', 'LICENSES.chromium.html']),
  )
  const notices = readFileSync(installed('lib/signalbox/resources/THIRD-PARTY-NOTICES.txt'), 'utf8')
  for (const name of ['react', 'scheduler', 'node-pty', '@fontsource-variable/inter'])
    expect(notices).toContain(`\n${name} `)
  expect(notices).toContain('SIL OPEN FONT LICENSE')
  expect(notices).not.toContain('\nvitest ')

  const program = installed('lib/signalbox/signalbox-app')
  const list = 'JSON.stringify(["", "/node_modules"].map((folder) => fs.readdirSync(process.argv[1] + folder).sort()))'
  const archive = installed('lib/signalbox/resources/app.asar')
  expect(
    JSON.parse(await run(program, ['-p', list, archive], { env: { HOME: scratch, ELECTRON_RUN_AS_NODE: '1' } })),
  ).toEqual([
    ['node_modules', 'out', 'package.json', 'resources'],
    ['@esbuild', 'esbuild', 'node-addon-api', 'node-pty'],
  ])

  const { FuseV1Options, getCurrentFuseWire } = await import('@electron/fuses')
  const wire = await getCurrentFuseWire(program)
  const fuses = {
    RunAsNode: '1',
    EnableNodeOptionsEnvironmentVariable: '0',
    EnableNodeCliInspectArguments: '0',
    EnableEmbeddedAsarIntegrityValidation: '1',
    OnlyLoadAppFromAsar: '1',
    GrantFileProtocolExtraPrivileges: '0',
  }
  for (const [name, state] of Object.entries(fuses))
    expect(String.fromCharCode(wire[FuseV1Options[name]]), name).toBe(state)
})

test('from the package, a confined task runs to a merge', { tag: '@full' }, async ({ machine }) => {
  const agentFolder = join(scratch, 'agent')
  mkdirSync(agentFolder)
  chmodSync(agentFolder, 0o755)
  await expectConfinedMerge(machine, installed('bin/signalbox'), () => ordinaryUser(machine, agentFolder))
})

/** What the kernel says of the app's main process and of its renderers. */
async function confinement(page) {
  const session = await page.context().browser().newBrowserCDPSession()
  const { processInfo } = await session.send('SystemInfo.getProcessInfo')
  const describe = ({ id }) => {
    const status = readFileSync(`/proc/${id}/status`, 'utf8')
    const numbers = (field) =>
      status
        .match(new RegExp(`^${field}:(.*)`, 'm'))[1]
        .trim()
        .split(/\s+/)
        .map(Number)
    return { uid: numbers('Uid')[1], namespaces: numbers('NSpid').length, filters: numbers('Seccomp_filters')[0] }
  }
  const ofType = (wanted) => processInfo.filter(({ type }) => type === wanted).map(describe)
  return { main: ofType('browser')[0], renderers: ofType('renderer') }
}

/** The part of Electron's security checklist that shows from inside the page. */
async function expectLockedDown(box, server) {
  const found = await box.page.evaluate(async (server) => {
    const works = (attempt) =>
      attempt().then(
        () => true,
        () => false,
      )
    /** Views are attached in order, so this one has been decided by the time that a proper preview is there. */
    async function attaches(attributes) {
      const views = [attributes, { src: 'http://localhost:1/', partition: 'preview:a' }].map((each) => {
        const view = document.createElement('webview')
        for (const [name, value] of Object.entries(each)) view.setAttribute(name, value)
        return document.body.appendChild(view)
      })
      await new Promise((attached) => views[1].addEventListener('did-attach', attached))
      const isAttached = await works(async () => views[0].getURL())
      for (const view of views) view.remove()
      return isAttached
    }
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.inline = true' }))
    const own = await fetch(location.href)
    return {
      address: location.href,
      policy: own.headers.get('Content-Security-Policy'),
      globals: ['require', 'process', 'Buffer', 'ipcRenderer', 'inline'].filter((name) => name in window),
      network: await works(() => fetch(server, { mode: 'no-cors' })),
      beyondThePage: (await fetch('/..%2fmain/cli.js')).status,
      popup: window.open('about:blank') !== null,
      webviewInOwnSession: await attaches({ src: server }),
      notifications: await Notification.requestPermission(),
    }
  }, server)
  expect(found).toEqual({
    address: 'signalbox://app/index.html',
    policy: expect.stringMatching(/^default-src 'none'; script-src 'self';/),
    globals: [],
    network: false,
    beyondThePage: 404,
    popup: false,
    webviewInOwnSession: false,
    notifications: 'denied',
  })
  await expect(box.call('boot', { surprise: 1 })).rejects.toThrow('Refused: malformed')
  await expect(box.call('openLink', { url: `file://${scratch}` })).rejects.toThrow('Only web and mail links')
}

test('an ordinary user runs Claude, a terminal, an addon, a parser and the builder, sandboxed, and keeps the data', {
  tag: '@full',
}, async ({ machine }) => {
  machine.script({
    default: [bash('echo "made by $(id -u)" | tee made.txt'), { text: 'It is made.' }],
    again: [{ text: 'With no window.' }],
    copy: [{ text: ARTIFACT }],
  })
  const user = await ordinaryUser(machine, scratch)
  // Electron deletes these from its own environment. The user's programs must still get them.
  Object.assign(user.env, { NODE_OPTIONS: '--no-warnings', NODE_EXTRA_CA_CERTS: machine.write('company.pem', '') })
  const command = installed('bin/signalbox')
  const signalbox = (...args) => run(command, args, user)
  const data = dirname(machine.database)
  await signalbox('addon', 'new', 'card')
  await signalbox('addon', 'install', 'card')
  await signalbox('addon', 'install', installed('lib/signalbox/resources/app.asar.unpacked/resources/addons/acme'))

  const code = await throughLauncher([command, '--prompt', 'Make it'], user, async (box) => {
    await expect(box.approval).toContainText('made.txt')
    await box.button('Allow').click()
    await expect(box.transcript).toContainText('It is made.')
    await box.step(/made\.txt/).click()
    await expect(box.transcript.locator('.starter-card')).toContainText(/Your own card.*made by [1-9]/s)

    await box.button('Open a terminal').click()
    const terminal = box.page.getByRole('region', { name: 'Terminal' })
    await expect(terminal).toContainText('storefront')
    await terminal.getByRole('textbox', { name: 'Terminal input' }).focus()
    await box.page.keyboard.type('echo "sum $((40 + 2)) $NODE_OPTIONS $(basename $NODE_EXTRA_CA_CERTS)"\n')
    await expect(terminal).toContainText('sum 42 --no-warnings company.pem')

    await signalbox('--agent', 'acme', '--prompt', 'read made.txt')
    await expect(box.step(/Read made.txt/)).toBeVisible()

    const { main, renderers } = await confinement(box.page)
    expect(main.uid).not.toBe(0)
    expect(renderers.length, 'the page').toBeGreaterThanOrEqual(1)
    for (const { namespaces, filters } of renderers) {
      expect(namespaces).toBeGreaterThan(main.namespaces)
      expect(filters).toBeGreaterThan(main.filters)
    }
    await expectLockedDown(box, machine.model.url)

    // This user has no keyring, and then a key must not be saved at all.
    await box.call('configureBuilder', { settings: { address: machine.model.url, model: 'small' } })
    await expect(box.call('setBuilderKey', { key: 'dummy-key' })).rejects.toThrow('no keychain is open')
    expect(existsSync(join(data, 'builder/keys.json'))).toBe(false)
    await signalbox('--agent', 'builder', '--mode', 'auto', '--prompt', '[[copy]] Make a copy')
    await expect(() => expect(readFileSync(join(machine.folder, 'copied.txt'), 'utf8')).toContain('builder')).toPass({
      timeout: 30_000,
    })

    const { address } = JSON.parse(readFileSync(join(data, 'host.json'), 'utf8'))
    expect([data, dirname(address), join(data, 'host.json')].map(modeOf)).toEqual(['700', '700', '600'])
  })
  expect(code).toBe(0)
  await expect.poll(() => processesIn(machine.home)).toEqual([])
  const { id } = JSON.parse(await signalbox('sessions', '--json')).find(({ agent }) => agent === 'claude_local')
  // With the app closed, this starts a host from the package's archive.
  expect(await signalbox('send', id, 'Again [[again]]', '--wait')).toContain('With no window.')
  await expect.poll(() => processesIn(machine.home)).toEqual([])

  const kept = () =>
    [data, join(machine.home, '.config/signalbox')].map((folder) => readdirSync(folder, { recursive: true }))
  const before = kept()
  await system.uninstall()
  const left = ['bin/signalbox', 'lib/signalbox', 'share/applications/signalbox.desktop'].map(installed)
  expect(left.filter((file) => lstatSync(file, { throwIfNoEntry: false }))).toEqual([])
  expect(kept()).toEqual(before)
  expect((await machine.cli('export', id)).stdout).toContain('It is made.')
})
