import { copyFileSync, existsSync, linkSync, mkdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { AGENTS_BIN } from '../../support/claude-env.ts'
import { run } from './installing.ts'

const NOBODY = 65534
const isRoot = process.getuid?.() === 0
const env = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin', DEBIAN_FRONTEND: 'noninteractive' }

/**
 * Where the package goes. A build machine, as root, installs it for real. Anywhere else dpkg gets a root of its own
 * inside `scratch`, so that a developer's system stays as it is.
 */
export function packageManager(scratch) {
  if (isRoot && process.env.CI) {
    const apt = (...args) => run('apt-get', ['--yes', '-o', 'DPkg::Lock::Timeout=120', ...args], { env })
    return {
      root: '/',
      install: (deb) => apt('install', '--reinstall', '--no-install-recommends', deb),
      uninstall: () => apt('purge', 'signalbox'),
    }
  }
  const root = join(scratch, 'root')
  for (const folder of ['updates', 'info']) mkdirSync(join(root, 'var/lib/dpkg', folder), { recursive: true })
  const dpkg = (...args) =>
    run('dpkg', [`--root=${root}`, '--force-not-root,depends', '--log=/dev/null', ...args], { env })
  return { root, install: (deb) => dpkg('--install', deb), uninstall: () => dpkg('--purge', 'signalbox') }
}

/** The options that run a program as the machine's user. Root hands the home folder to `nobody` first. */
export async function ordinaryUser(machine, scratch) {
  const options = { cwd: machine.folder, env: { ...machine.env, ...machine.display } }
  if (!isRoot) return options

  // The checkout and the display's key may be where only root can go.
  const claude = realpathSync(join(AGENTS_BIN, 'claude'))
  try {
    linkSync(claude, join(scratch, 'claude'))
  } catch {
    copyFileSync(claude, join(scratch, 'claude'))
  }
  const XAUTHORITY = join(machine.home, '.Xauthority')
  if (existsSync(machine.display.XAUTHORITY)) copyFileSync(machine.display.XAUTHORITY, XAUTHORITY)
  await run('chown', ['-R', `${NOBODY}:${NOBODY}`, machine.home], { env })
  return { ...options, uid: NOBODY, gid: NOBODY, env: { ...options.env, XAUTHORITY, PATH: `${scratch}:/usr/bin:/bin` } }
}
