import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { SetupError } from './script.js'

export const ROOT = path.resolve(fileURLToPath(import.meta.url), '../../..')
export const TEST_AGENTS = path.join(ROOT, 'test/agents')

/** An installed copy ships its build and no sources. */
export function isCheckout() {
  return existsSync(path.join(ROOT, 'src'))
}

/** The build's folder. A build empties it, so only names that cannot hold anything else are accepted. */
export function outFolder(env = process.env, root = ROOT) {
  const folder = path.resolve(root, env.SIGNALBOX_OUT_DIR || 'out')
  if (path.dirname(folder) === root && /^out(-.+)?$/.test(path.basename(folder))) return folder
  throw new SetupError(`SIGNALBOX_OUT_DIR is ${env.SIGNALBOX_OUT_DIR}. Set it to a folder named out-NAME in ${root}.`)
}

export function cacheFolder(env = process.env, platform = process.platform, home = homedir()) {
  const { join, isAbsolute } = platform === 'win32' ? path.win32 : path.posix
  if (env.XDG_CACHE_HOME && isAbsolute(env.XDG_CACHE_HOME)) return join(env.XDG_CACHE_HOME, 'signalbox')
  if (platform === 'win32') return join(env.LOCALAPPDATA || join(home, 'AppData/Local'), 'signalbox/Cache')
  return join(home, platform === 'darwin' ? 'Library/Caches' : '.cache', 'signalbox')
}

/**
 * @param {string} dist An unpacked Electron distribution.
 * @param {NodeJS.Platform} platform
 */
export function electronExecutable(dist, platform = process.platform) {
  if (platform === 'win32') return path.win32.join(dist, 'electron.exe')
  return path.posix.join(dist, platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron')
}

/** The tools' own entry files: unlike the shims in node_modules/.bin, they start without a shell on Windows. */
export const TOOLS = {
  electronVite: path.join(ROOT, 'node_modules/electron-vite/bin/electron-vite.js'),
  playwright: path.join(ROOT, 'node_modules/@playwright/test/cli.js'),
  tsc: path.join(ROOT, 'node_modules/typescript/bin/tsc'),
  vitest: path.join(ROOT, 'node_modules/vitest/vitest.mjs'),
}
