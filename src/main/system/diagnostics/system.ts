import { readFileSync, statSync } from 'node:fs'
import { release } from 'node:os'
import { dirname, join } from 'node:path'
import { VERSION } from '../version.ts'

const SETUID = 0o4000

/** The kernel's settings that keep users from making namespaces, each with the value that does so. */
const NO_NAMESPACES = {
  'kernel.apparmor_restrict_unprivileged_userns': '1',
  'kernel.unprivileged_userns_clone': '0',
  'user.max_user_namespaces': '0',
}

function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, 'utf8').trim()
  } catch {
    return ''
  }
}

export function describeVersions(): string {
  const { electron, node } = process.versions
  const runtime = electron ? `Electron ${electron} (Node ${node})` : `Node ${node}`
  return `Signalbox ${VERSION} on ${runtime}, ${process.platform} ${process.arch} ${release()}`
}

function describeDisplay(env: NodeJS.ProcessEnv): string {
  if (env.WAYLAND_DISPLAY) return 'Wayland'
  return env.DISPLAY ? 'X11' : 'no display'
}

/** The distribution and the desktop, which only Linux leaves open. */
export function describeDesktop(env = process.env): string | undefined {
  if (process.platform !== 'linux') return undefined
  const distribution = readOrEmpty('/etc/os-release').match(/^PRETTY_NAME="?([^"\n]*)/m)?.[1]
  return [distribution, env.XDG_CURRENT_DESKTOP, describeDisplay(env)].filter(Boolean).join(', ')
}

/** Why Chromium's sandbox is off or may not start, if there is a reason. */
export function sandboxWarning({
  uid = process.getuid?.(),
  helper = join(dirname(process.execPath), 'chrome-sandbox'),
  kernelSettings = '/proc/sys',
} = {}): string | undefined {
  if (uid === 0) return 'Chromium’s sandbox is off, because it cannot run as root. Use an ordinary account.'
  const [setting] =
    Object.entries(NO_NAMESPACES).find(
      ([name, value]) => readOrEmpty(join(kernelSettings, ...name.split('.'))) === value,
    ) ?? []
  const stats = statSync(helper, { throwIfNoEntry: false })
  if (!setting || (stats?.uid === 0 && stats.mode & SETUID)) return undefined
  return `${setting} may keep Chromium’s sandbox, and so the window, from starting. Install the .deb, or make ${helper} root’s, with mode 4755.`
}
