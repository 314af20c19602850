import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT, TOOLS } from '../../scripts/lib/paths.js'
import { useDemo } from '../../scripts/packaging/smoke-test.js'
import { INSTALL_ENV, RUNTIME, run } from './support/installing.ts'
import { throughLauncher } from './support/launcher.ts'
import { expect, test } from './support/machine.ts'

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

test('a separate TypeScript project type-checks against both exports, and runs', { tag: '@full' }, async () => {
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
