import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { aptArguments, aptCommand, missingLibraries, packageOf } from './debian-packages.js'
import { cacheFolder } from './paths.js'
import { runStep } from './run.js'
import { report, SetupError } from './script.js'
import { describeFiles, readStamp, writeStamp } from './stamp.js'

/** What Electron loads later, where ldd cannot see it. A machine that lacks the linked libraries lacks these too. */
export const LOADED_LATER = ['libxss1', 'libnotify4', 'fonts-dejavu-core', 'fonts-noto-color-emoji']
export const SANDBOX_PACKAGES = ['bubblewrap', 'socat']
/** A new machine is often busy with its own updates. */
const APT_OPTIONS = ['-qq', '-o', 'DPkg::Lock::Timeout=300']

export function isRoot() {
  return process.getuid?.() === 0
}

/**
 * Makes sure that Linux has the libraries that Electron links to, which it needs even to run as Node.
 * @param {string} electron
 */
export async function ensureLibraries(electron) {
  if (process.platform !== 'linux') return
  const stamp = path.join(cacheFolder(), 'libraries.stamp')
  // The loader's index changes with the installed libraries, so a cache carried to another machine is checked again.
  const describe = () => describeFiles([electron, '/etc/ld.so.cache'])
  if (readStamp(stamp) === describe()) return

  const findMissing = () => missingLibraries(spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout ?? '')
  const missing = findMissing()
  if (missing.length > 0) {
    await installPackages(missing.join(', '), [...missing.map(packageOf), ...LOADED_LATER])
    const left = findMissing()
    if (left.length > 0) throw new SetupError(`Electron still lacks ${left.join(', ')}. Install them and try again.`)
  }
  writeStamp(stamp, describe())
}

export async function ensureXvfb() {
  if (!isOnPath('Xvfb')) await installPackages('a display or Xvfb', ['xvfb'])
}

/** What the tests run beside the agents. All that is missing comes in one install, since each takes many seconds. */
export async function ensureTestTools() {
  const isLinux = process.platform === 'linux'
  const lacks = (/** @type {string} */ program) => !isOnPath(program) && !isOnPath(`${program}.exe`)
  const missing = [
    { name: 'Git LFS', packages: ['git-lfs'], isMissing: lacks('git-lfs') },
    { name: 'the GitHub CLI', packages: ['gh'], isMissing: lacks('gh') },
    {
      name: 'OpenSSH',
      packages: ['openssh-client', 'openssh-server'],
      isMissing: isLinux && (lacks('ssh') || !existsSync('/usr/sbin/sshd')),
    },
    {
      name: 'bubblewrap or socat',
      packages: SANDBOX_PACKAGES,
      isMissing: isLinux && (lacks('bwrap') || lacks('socat')),
    },
  ].filter(({ isMissing }) => isMissing)
  if (missing.length === 0) return
  await installPackages(
    missing.map(({ name }) => name).join(', '),
    missing.flatMap(({ packages }) => packages),
  )
}

/** The library that gives a process another clock. Debian keeps it in a folder that is named for the processor. */
export function findFaketime() {
  const folders = ['/usr/lib64', '/usr/lib', ...readdirSync('/usr/lib').map((name) => `/usr/lib/${name}`)]
  return folders.map((folder) => `${folder}/faketime/libfaketimeMT.so.1`).find((file) => existsSync(file))
}

export async function ensureFaketime() {
  if (process.platform === 'linux' && !findFaketime()) await installPackages('libfaketime', ['libfaketime'])
}

export async function ensureSquashfs() {
  if (process.platform === 'linux' && !isOnPath('mksquashfs')) await installPackages('mksquashfs', ['squashfs-tools'])
}

/**
 * @param {string} need What is missing, in the user's terms.
 * @param {string[]} packages
 */
async function installPackages(need, packages) {
  const problem = `This machine lacks ${need}.`
  if (!isOnPath('apt-get')) throw new SetupError(`${problem} Install that with your package manager and try again.`)
  const advice = `Run this and try again:\n\n  ${aptCommand(packages)}\n`
  if (!isRoot()) throw new SetupError(`${problem} ${advice}`)

  report(`${problem} Installing with apt-get`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  // One broken source fails the update, yet the others may have all that is needed.
  await runStep('apt-get', [...APT_OPTIONS, 'update'], { env })
  if (!(await runStep('apt-get', [...APT_OPTIONS, ...aptArguments(packages)], { env }))) {
    throw new SetupError(`apt-get failed with the error above. ${advice}`)
  }
}

/** @param {string} program */
export function isOnPath(program) {
  return (process.env.PATH ?? '').split(path.delimiter).some((folder) => existsSync(path.join(folder, program)))
}
