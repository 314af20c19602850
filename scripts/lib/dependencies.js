import { existsSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { withLock } from './lock.js'
import { ROOT } from './paths.js'
import { runStep } from './run.js'
import { report, SetupError } from './script.js'

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/**
 * Installs the packages of a folder's lockfile, unless they are there. The stamp is npm's own record of what it
 * installed, so an `npm install NAME` by hand counts too.
 */
export async function ensureDependencies(folder = ROOT) {
  // Vite and Electron's installer need it, and on a Node without it npm silently leaves out Vite's binaries.
  if (!process.features.require_module) {
    throw new SetupError(`Node ${process.version} is too old for the build tools. Install 20.19, 22.12 or later.`)
  }
  if (isInstalled(folder)) return
  await withLock('install', async () => {
    if (isInstalled(folder)) return
    report(`Installing dependencies in ${folder}`)
    // `npm ci` starts by deleting node_modules, from under whatever is running on it.
    const action = existsSync(path.join(folder, 'node_modules')) ? ['install', '--no-save'] : ['ci']
    if (!(await runNpm([...action, '--include=dev', '--include=optional', '--include=peer'], folder))) {
      throw new SetupError(`npm could not install the dependencies in ${folder}. Fix the error above and try again.`)
    }
  })
}

/**
 * Installs into `folder` with the machine's npm settings, even from inside a global install or a dry run of `npm pack`.
 * @param {string[]} args
 * @param {string} folder
 */
export function runNpm(args, folder) {
  const options = ['--global=false', '--dry-run=false', '--no-audit', '--no-fund', '--loglevel=error']
  return runStep('npm', [...args, ...options], { cwd: folder, shell: process.platform === 'win32' })
}

/**
 * Optional packages may be absent: most are binaries for other platforms.
 * @param {Packages} locked
 * @param {Packages} installed
 */
export function satisfiesLockfile(locked, installed) {
  return Object.entries(locked).every(([location, wanted]) => {
    if (location === '') return true
    const found = installed[location]
    return found ? found.version === wanted.version : wanted.optional === true
  })
}

/** @param {string} folder */
function isInstalled(folder) {
  const lockfile = path.join(folder, 'package-lock.json')
  const locked = readPackages(lockfile)
  if (!locked) throw new SetupError(`${lockfile} is missing or is not valid JSON. Restore it with git.`)
  const installed = readPackages(path.join(folder, 'node_modules/.package-lock.json'))
  return installed !== undefined && satisfiesLockfile(locked, installed)
}

/**
 * @param {string} file
 * @returns {Packages | undefined}
 */
function readPackages(file) {
  try {
    return JSON.parse(readFileSync(file, 'utf8')).packages
  } catch {
    return undefined
  }
}
