import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT, TOOLS } from '../../scripts/lib/paths.js'
import { useDemo } from '../../scripts/packaging/smoke-test.js'
import { initRepository } from '../support/git.ts'
import { INSTALL_ENV, RUNTIME, run } from './support/installing.ts'
import { throughLauncher } from './support/launcher.ts'
import { bash, expect, QUICK_DEMO, test } from './support/machine.ts'

// In one worker, so that the tarball is packed once.
test.describe.configure({ mode: 'default', timeout: 600_000 })

const npm = (cwd, ...args) =>
  run('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd, env: INSTALL_ENV })

let scratch: string
let tarball: string

test.beforeAll(async () => {
  test.setTimeout(360_000)
  scratch = mkdtempSync(join(tmpdir(), 'sb-npm-'))
  await npm(ROOT, 'pack', '--pack-destination', scratch)
  tarball = join(scratch, readdirSync(scratch)[0])
})

test.afterAll(() => rmSync(scratch, { recursive: true, force: true }))

async function expectDemoFrom(machine, ...source) {
  const prefix = join(machine.home, 'npm global')
  await npm(machine.home, 'install', '--global', '--prefix', prefix, ...source)
  const copy = join(prefix, 'lib/node_modules/signalbox')
  expect(readdirSync(copy).sort().join(' ')).toBe(
    'LICENSE README.md bin docs node_modules out package.json resources scripts',
  )
  expect(readdirSync(join(copy, 'out'))).toContain('THIRD-PARTY-NOTICES.txt')
  expect(readdirSync(join(copy, 'node_modules'))).not.toContain('vite')

  machine.settings(QUICK_DEMO)
  const PATH = [join(prefix, 'bin'), join(process.execPath, '..'), machine.env.PATH].join(':')
  const options = { cwd: machine.folder, env: { ...machine.env, ...machine.display, ...RUNTIME, PATH } }
  expect(await throughLauncher(['signalbox'], options, ({ page }) => useDemo(page))).toBe(0)
  await run('signalbox', ['addon', 'check', join(copy, 'resources/addons/kubernetes')], options)
}

test('installed from the tarball, signalbox runs the demo', ({ machine }) => expectDemoFrom(machine, tarball))

// It installs every development dependency, and builds the last commit.
if (process.env.SIGNALBOX_TEST_FULL) {
  test('installed from a git URL, signalbox runs the demo', ({ machine }) =>
    expectDemoFrom(machine, '--install-links', `git+${pathToFileURL(ROOT)}`))
}

const USES_ARTIFACTS = `
  import { StreamingMessageParser } from 'signalbox/artifacts'

  const parser = new StreamingMessageParser({
    callbacks: {
      onActionClose({ action }) {
        if (action.type === 'file') console.log(action.filePath)
        // @ts-expect-error The payload has a real type.
        action.surprise
      },
    },
  })
  parser.parse('m', '<boltArtifact id="a" title="A"><boltAction type="file" filePath="a.txt">x</boltAction></boltArtifact>') satisfies string`

test('a separate TypeScript project type-checks against the exports for cards and artifacts, and runs', {
  tag: '@full',
}, async () => {
  const project = join(scratch, 'project')
  cpSync(join(ROOT, 'resources/addons/kubernetes'), project, { recursive: true })
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }')
  writeFileSync(join(project, 'artifacts.ts'), USES_ARTIFACTS)
  await npm(project, 'install', tarball, '@types/react@19')

  const tsc = (...args) =>
    run(process.execPath, [TOOLS.tsc, '--strict', '--jsx', 'react-jsx', ...args, 'index.tsx', 'artifacts.ts'], {
      cwd: project,
    })
  await tsc('--module', 'preserve', '--noEmit')
  await tsc('--module', 'nodenext', '--outDir', 'built')
  expect(await run(process.execPath, ['built/artifacts.js'], { cwd: project })).toBe('a.txt\n')
})

/** A project that has the tarball installed, and how to run a program there as this machine's user. */
async function installInProject(machine) {
  const project = join(scratch, 'scripts')
  mkdirSync(project, { recursive: true })
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }')
  await npm(project, 'install', tarball, '@types/node@24')
  const PATH = [join(project, 'node_modules/.bin'), join(process.execPath, '..'), machine.env.PATH].join(':')
  const options = { cwd: machine.folder, env: { ...machine.env, ...machine.display, ...RUNTIME, PATH } }
  return { project, options, signalbox: (...args) => run('signalbox', args, options) }
}

test('installed, each starter type-checks, passes its test and runs in the window', { tag: '@full' }, async ({
  machine,
}) => {
  const { project, options, signalbox } = await installInProject(machine)
  const typeCheck = (folder) => run(process.execPath, [TOOLS.tsc, '--project', folder], options)
  for (const kind of ['card', 'parser', 'line-agent', 'acp-agent', 'adapter']) {
    const folder = join(machine.home, kind)
    await signalbox('addon', 'new', folder, '--kind', kind)
    await typeCheck(folder)
    expect(await signalbox('addon', 'test', folder)).toMatch(/✓ test\/sample.jsonl/)
    await signalbox('addon', 'install', folder)
  }
  machine.write(
    'parser/wrong.js',
    "/** @type {import('signalbox/addon').Entry} */\nexport const entry = { kind: 'nope' }",
  )
  await expect(typeCheck(join(machine.home, 'parser'))).rejects.toThrow(/wrong.js.*nope/)
  cpSync(join(project, 'node_modules/signalbox/resources/addons/pi'), join(machine.home, 'pi'), { recursive: true })
  await signalbox('addon', 'types', '../pi')
  await typeCheck('../pi')
  await signalbox('addon', 'test', '../pi', '--no-agent')

  machine.script({ default: [bash('ls nowhere'), { text: 'It is missing.' }] })
  async function useEach({ page }) {
    const transcript = page.locator('.transcript')
    await expect(page.getByRole('navigation', { name: 'Sessions' })).toBeVisible()
    await signalbox('--agent', 'claude_local', '--prompt', 'Look')
    await expect(transcript).toContainText(/Your own card.*Your own parser: It is missing/s)
    await signalbox('--agent', 'line-agent', '--prompt', 'One\nand two')
    await expect(transcript).toContainText(/You said:\s*One\s*and two/)
    for (const agent of ['acp-agent', 'adapter']) {
      await signalbox('--agent', agent, '--prompt', `Run \`touch by-${agent}\``)
      await expect(transcript).toContainText(`by-${agent}`)
      await page.getByRole('button', { name: /^Allow/ }).click()
      await expect(transcript).toContainText('Done.')
      expect(readdirSync(machine.folder)).toContain(`by-${agent}`)
    }
  }
  expect(await throughLauncher(['signalbox'], options, useEach)).toBe(0)
})

test('installed, the example script type-checks, and builds a spec with no window', { tag: '@full' }, async ({
  machine,
}) => {
  const { project, options, signalbox } = await installInProject(machine)
  const script = join(project, 'run-specs.mjs')
  cpSync(join(project, 'node_modules/signalbox/resources/scripts/run-specs.mjs'), script)
  const strictly = ['--strict', '--checkJs', '--noEmit', '--module', 'nodenext', '--types', 'node']
  await run(process.execPath, [TOOLS.tsc, ...strictly, script], { cwd: project })

  const repository = initRepository(machine.folder, machine.home)
  repository.identify()
  repository.commit({ 'specs/one.md': '# One\n\nRun `touch built.txt`\n' })
  await signalbox('addon', 'new', '../toy', '--kind', 'adapter')
  await signalbox('addon', 'install', '../toy')
  await expect(run(process.execPath, [script, 'toy', '--review'], options)).rejects.toThrow(/one.md is not ready/)
  expect(await run(process.execPath, [script, 'toy'], options)).toBe('one: merged\n')
  expect(repository.git('ls-tree', '--name-only', 'main')).toContain('built.txt')
})
