// The .deb has the same test in deb.spec.ts, since a system holds only one copy of that package.
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import which from 'which'
import { ROOT } from '../../scripts/lib/paths.js'
import { expectConfinedMerge } from './support/confined-merge.ts'
import { ordinaryUser } from './support/debian.ts'
import { INSTALL_ENV, RUNTIME, run } from './support/installing.ts'
import { test } from './support/machine.ts'

test.describe.configure({ timeout: 600_000 })

const folders = []

function scratchFolder(prefix) {
  const folder = mkdtempSync(join(tmpdir(), prefix))
  chmodSync(folder, 0o755)
  folders.push(folder)
  return folder
}

test.afterAll(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true })
})

const npm = (cwd, ...args) =>
  run('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd, env: INSTALL_ENV })

async function expectMergeFromNpm(machine, ...source) {
  const prefix = join(machine.home, 'npm global')
  await npm(machine.home, 'install', '--global', '--prefix', prefix, ...source)
  const PATH = [machine.env.PATH, dirname(process.execPath)].join(':')
  const user = { cwd: machine.folder, env: { ...machine.env, ...RUNTIME, PATH } }
  await expectConfinedMerge(machine, join(prefix, 'bin/signalbox'), () => user)
}

test('from the npm tarball, a confined task runs to a merge', { tag: '@full' }, async ({ machine }) => {
  const packed = scratchFolder('sb-tarball-')
  await npm(ROOT, 'pack', '--pack-destination', packed)
  await expectMergeFromNpm(machine, join(packed, readdirSync(packed)[0]))
})

test('from a git URL, a confined task runs to a merge', { tag: '@full' }, ({ machine }) =>
  expectMergeFromNpm(machine, '--install-links', `git+${pathToFileURL(ROOT)}`),
)

/** electron-builder's tools without its download. With an empty runtime, the image is its file system alone. */
function toolsWithoutRuntime() {
  const tools = scratchFolder('sb-tools-')
  for (const folder of ['runtimes', `lib/${process.arch}`]) mkdirSync(join(tools, folder), { recursive: true })
  symlinkSync(which.sync('mksquashfs'), join(tools, 'mksquashfs'))
  // The validator must exist, but is not run.
  for (const file of [`runtimes/runtime-${process.arch}`, 'desktop-file-validate']) writeFileSync(join(tools, file), '')
  return tools
}

test('from the AppImage’s file system, without its runtime, a confined task runs to a merge', { tag: '@full' }, async ({
  machine,
}) => {
  const output = scratchFolder('sb-appimage-')
  await run(process.execPath, [join(ROOT, 'scripts/package.js'), 'appimage', '--fast', '--output', output], {
    env: { ...INSTALL_ENV, APPIMAGE_TOOLS_PATH: toolsWithoutRuntime() },
  })
  const image = readdirSync(output).find((name) => name.endsWith('.AppImage'))
  // The runtime mounts it in /tmp too, which a sandbox replaces with an empty folder.
  const APPDIR = scratchFolder('.mount_sb')
  await run('unsquashfs', ['-quiet', '-no-progress', '-force', '-dest', APPDIR, join(output, image)])
  const APPIMAGE = join(APPDIR, 'AppRun')

  await expectConfinedMerge(machine, APPIMAGE, async () => {
    const user = await ordinaryUser(machine, scratchFolder('sb-agent-'))
    return { ...user, env: { ...user.env, APPDIR, APPIMAGE } }
  })
})
