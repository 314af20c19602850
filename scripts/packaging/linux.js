// electron-builder downloads tools for these formats. The system's own dpkg-deb and tar need no network.
import { chmodSync, cpSync, lstatSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { dependencyList } from '../lib/debian-packages.js'
import { runStep } from '../lib/run.js'
import { SetupError } from '../lib/script.js'
import { LOADED_LATER, SANDBOX_PACKAGES } from '../lib/system.js'
import { resource } from './config.js'
import { manifest } from './stage.js'

/** @typedef {{ unpacked: string, output: string, scratch: string, arch: string, fast: boolean }} LinuxBuild */

/** What Electron links to, less what GTK brings with it. */
const DEPENDS = ['libc6', 'libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libatspi2.0-0', 'libcups2', 'libudev1']
const RECOMMENDS = ['git', 'xdg-utils', ...LOADED_LATER]
/** No `exec`: the image stays mounted only while a pipe is open, which the shell keeps and Node would close. */
const APP_RUN = '#!/bin/sh\n"$(dirname "$0")/signalbox" "$@"\nexit\n'

/** @param {string} folder */
function entriesOf(folder) {
  const names = ['.', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })]
  return names.map((name) => path.join(folder, name)).map((file) => ({ file, stats: lstatSync(file) }))
}

/**
 * Whatever the builder's umask, every user can run the app and only its owner can change it.
 * @param {string} folder
 */
export function normaliseModes(folder) {
  for (const { file, stats } of entriesOf(folder)) {
    if (!stats.isSymbolicLink()) chmodSync(file, stats.mode & 0o100 ? 0o755 : 0o644)
  }
}

/**
 * @param {string} arch
 * @param {number} bytes
 */
function controlFile(arch, bytes) {
  const fields = {
    Package: manifest.name,
    // To dpkg a hyphen starts a revision, which would sort a beta after its release.
    Version: manifest.version.replace('-', '~'),
    Architecture: arch,
    Maintainer: manifest.author,
    'Installed-Size': Math.ceil(bytes / 1024),
    Depends: dependencyList([...DEPENDS, ...SANDBOX_PACKAGES]),
    Recommends: dependencyList(RECOMMENDS),
    Section: 'devel',
    Priority: 'optional',
    Description: `${manifest.description}\n It shows their work as a transcript, and holds risky steps for your approval.`,
  }
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\n`)
    .join('')
}

/**
 * The package has no install scripts, so removing it removes exactly its files.
 * @param {LinuxBuild} build
 */
export async function makeDeb({ unpacked, output, scratch, arch, fast }) {
  const root = path.join(scratch, 'deb')
  const copies = {
    'usr/lib/signalbox': unpacked,
    'usr/share/applications/signalbox.desktop': resource('linux/signalbox.desktop'),
    'usr/share/icons/hicolor/48x48/apps/signalbox.png': resource('icons/48x48.png'),
    'usr/share/icons/hicolor/256x256/apps/signalbox.png': resource('icons/256x256.png'),
    'usr/share/icons/hicolor/scalable/apps/signalbox.svg': resource('icons/icon.svg'),
    'usr/share/doc/signalbox/copyright': path.join(unpacked, 'resources/LICENSE'),
  }
  for (const [to, from] of Object.entries(copies)) cpSync(from, path.join(root, to), { recursive: true })
  for (const folder of ['usr/bin', 'DEBIAN']) mkdirSync(path.join(root, folder))
  symlinkSync('../lib/signalbox/signalbox', path.join(root, 'usr/bin/signalbox'))

  const debianArch = arch === 'x64' ? 'amd64' : arch
  const bytes = entriesOf(root).reduce((sum, { stats }) => sum + stats.size, 0)
  writeFileSync(path.join(root, 'DEBIAN/control'), controlFile(debianArch, bytes))
  normaliseModes(root)
  // Chromium's sandbox needs this helper where users may not make namespaces, as on Ubuntu 24.04.
  chmodSync(path.join(root, 'usr/lib/signalbox/chrome-sandbox'), 0o4755)

  const file = path.join(output, `${manifest.name}_${manifest.version}_${debianArch}.deb`)
  await runTool('dpkg-deb', ['--root-owner-group', fast ? '-Znone' : '-Zxz', '--build', root, file])
  return file
}

/** @param {LinuxBuild} build */
export async function makeTarball({ unpacked, output, arch, fast }) {
  const name = `${manifest.name}-${manifest.version}-linux-${arch}`
  const file = path.join(output, `${name}.tar.gz`)
  const options = [
    '--owner=0',
    '--group=0',
    `--use-compress-program=gzip -${fast ? 1 : 6}`,
    `--transform=s,^\\.,${name},S`,
  ]
  await runTool('tar', ['--create', '--file', file, ...options, '--directory', unpacked, '.'])
  return file
}

/**
 * The app's folder, ready to become an AppImage. Its AppRun replaces electron-builder's, which has no subcommands,
 * changes the library path that agents inherit, and silently turns Chromium's sandbox off where it cannot start.
 * @param {LinuxBuild} build
 */
export function appImageFolder({ unpacked, scratch }) {
  const folder = path.join(scratch, 'appimage')
  cpSync(unpacked, folder, { recursive: true })
  writeFileSync(path.join(folder, 'AppRun'), APP_RUN, { mode: 0o755 })
  return folder
}

/**
 * @param {string} tool
 * @param {string[]} args
 */
async function runTool(tool, args) {
  if (!(await runStep(tool, args))) throw new SetupError(`${tool} failed. Fix the error above and try again.`)
}
