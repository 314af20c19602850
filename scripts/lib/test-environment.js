import path from 'node:path'
import { callerEnvironment } from './caller.js'

const KEPT = [
  'PATH',
  'LANG',
  'CI',
  'SIGNALBOX_TEST_FULL',
  'SIGNALBOX_TEST_PICTURES',
  'SIGNALBOX_TEST_KILLS',
  'SIGNALBOX_TEST_SEED',
  'SIGNALBOX_BENCH_MB',
]
/** @type {Partial<Record<NodeJS.Platform, string[]>>} */
const KEPT_BY_PLATFORM = {
  darwin: ['TMPDIR', 'USER', 'LOGNAME'],
  win32: ['SYSTEMROOT', 'SYSTEMDRIVE', 'WINDIR', 'COMSPEC', 'PATHEXT', 'PROGRAMFILES', 'TEMP', 'TMP', 'USERNAME'],
}

/** How npm finds its settings, its cache and its registry. */
const NPM_SETTING =
  /^(npm_config_(userconfig|globalconfig|cache|registry|cafile|(https_|no)?proxy)|(https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i

/**
 * An environment built from nothing, so that what runs in it cannot reach the user's keys, settings or history.
 * @param {NodeJS.ProcessEnv} env
 * @param {string} home
 * @param {NodeJS.Platform} platform
 * @returns {NodeJS.ProcessEnv}
 */
export function scratchEnvironment(env, home, platform = process.platform) {
  const { join, delimiter } = platform === 'win32' ? path.win32 : path.posix
  const caller = new Map(
    Object.entries(callerEnvironment(env, delimiter)).map(([name, value]) => [
      platform === 'win32' ? name.toUpperCase() : name,
      value,
    ]),
  )
  const kept = [...KEPT, ...(KEPT_BY_PLATFORM[platform] ?? [])].filter((name) => caller.has(name))
  return {
    LANG: platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    ...Object.fromEntries(kept.map((name) => [name, caller.get(name)])),
    HOME: home,
    ...(platform === 'win32' && {
      USERPROFILE: home,
      APPDATA: join(home, 'AppData/Roaming'),
      LOCALAPPDATA: join(home, 'AppData/Local'),
    }),
  }
}

/**
 * The environment of a test run.
 * @param {NodeJS.ProcessEnv} env
 * @param {{ home: string, electron: string, out: string, agents: string }} paths
 * @param {NodeJS.Platform} platform
 * @returns {NodeJS.ProcessEnv}
 */
export function testEnvironment(env, { home, electron, out, agents }, platform = process.platform) {
  const { join, delimiter } = platform === 'win32' ? path.win32 : path.posix
  const scratch = scratchEnvironment(env, home, platform)
  const npm = Object.entries(env).filter(([name]) => NPM_SETTING.test(name))
  return {
    ...scratch,
    // The pinned agents come first, so that they hide any that the user has installed.
    PATH: [join(agents, 'node_modules/.bin'), scratch.PATH].filter(Boolean).join(delimiter),
    SIGNALBOX_TEST_ELECTRON: electron,
    SIGNALBOX_OUT_DIR: out,
    // Packed into one variable, so that only a test that installs packages is affected by them.
    ...(npm.length > 0 && { SIGNALBOX_TEST_NPM: JSON.stringify(Object.fromEntries(npm)) }),
  }
}
