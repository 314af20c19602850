import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { runNpm } from '../lib/dependencies.js'
import { ROOT } from '../lib/paths.js'
import { SetupError } from '../lib/script.js'
import { NOTICES_FILE, thirdPartyNotices } from './notices.js'

export const manifest = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8'))

const RUNTIME_FIELDS = 'name productName desktopName version description license author type main dependencies'
/** The rest of the build is for other projects to import. */
const BUILD_PARTS = ['main', 'preload', 'renderer', 'kit']
const INSTALLER_RESOURCES = ['linux', 'macos', 'windows']
/** The rest of node-pty is for compiling it. */
const PTY_PARTS = ['LICENSE', 'package.json', 'lib', 'prebuilds']
/** The app uploads node-pty to hosts on other machines, which can be any of these. */
const HOST_PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64']

/**
 * @param {string} folder
 * @param {string[]} names
 */
function keepOnly(folder, names) {
  for (const name of readdirSync(folder)) {
    if (!names.includes(name)) rmSync(path.join(folder, name), { recursive: true })
  }
}

/**
 * Fills `folder` with the app and nothing else. Its dependencies are installed afresh, at their locked versions, which
 * leaves out the development ones and gets the binaries of an architecture other than this machine's.
 * @param {string} folder
 * @param {{ out: string, platform: NodeJS.Platform, arch: string }} build
 */
export async function stageApp(folder, { out, platform, arch }) {
  for (const part of BUILD_PARTS) cpSync(path.join(out, part), path.join(folder, 'out', part), { recursive: true })
  for (const name of readdirSync(path.join(ROOT, 'resources'))) {
    if (INSTALLER_RESOURCES.includes(name)) continue
    cpSync(path.join(ROOT, 'resources', name), path.join(folder, 'resources', name), { recursive: true })
  }
  for (const name of ['LICENSE', 'package-lock.json']) cpSync(path.join(ROOT, name), path.join(folder, name))
  writeFileSync(path.join(folder, NOTICES_FILE), thirdPartyNotices())
  const fields = RUNTIME_FIELDS.split(' ').map((field) => [field, manifest[field]])
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify(Object.fromEntries(fields), null, 2))

  if (
    !(await runNpm(['install', '--ignore-scripts', '--prefer-offline', `--os=${platform}`, `--cpu=${arch}`], folder))
  ) {
    throw new SetupError('npm could not install the app’s dependencies. Fix the error above and try again.')
  }
  const pty = path.join(folder, 'node_modules/node-pty')
  keepOnly(pty, PTY_PARTS)
  keepOnly(path.join(pty, 'prebuilds'), [`${platform}-${arch}`, ...HOST_PLATFORMS])
}
