import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { cacheFolder, electronExecutable } from './paths.js'
import { Interrupted } from './run.js'
import { fetchFromCondaForge } from './runtime-conda.js'
import { fetchOfficial } from './runtime-official.js'
import { report, SetupError } from './script.js'

/** Resolves to the Electron executable: the override, the cached one, or one fetched into the cache. */
export async function ensureRuntime() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (override) {
    const executable = electronExecutable(path.resolve(override))
    if (existsSync(executable)) return executable
    throw new SetupError(`${executable} does not exist. Correct ELECTRON_OVERRIDE_DIST_PATH, or unset it.`)
  }
  // Named for the version wanted even when it holds the fallback, so that an upgrade tries the download again.
  const dist = path.join(cacheFolder(), `electron-${wantedVersion()}-${process.platform}-${process.arch}`)
  const executable = electronExecutable(dist)
  if (existsSync(executable)) return executable
  if (existsSync(dist)) throw new SetupError(`The cached runtime is damaged. Delete ${dist} and try again.`)
  await fillCache(dist, [
    { name: 'the official download', fetch: (staging) => fetchOfficial(findElectronManifest(), staging) },
    { name: 'conda-forge', fetch: fetchFromCondaForge },
  ])
  return executable
}

/**
 * Asks the executable, because the name of its folder gives only the version that was wanted.
 * @param {string} electron
 */
export function runtimeVersion(electron) {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  return execFileSync(electron, ['-p', 'process.versions.electron'], { env, encoding: 'utf8' }).trim()
}

/** @param {string} electron */
export function describeRuntime(electron) {
  const [version, wanted] = [runtimeVersion(electron), wantedVersion()]
  return `Electron ${version}${version === wanted ? '' : `, which stands in for ${wanted}`}: ${electron}`
}

/**
 * Fills `dist` from the first source that works, in one rename, so that the cache never holds half a runtime.
 * @param {string} dist
 * @param {{ name: string, fetch: (staging: string) => Promise<string> }[]} sources
 *   Each works inside a folder of its own and resolves to the distribution that it unpacked there.
 */
export async function fillCache(dist, sources) {
  for (const { name, fetch } of sources) {
    report(`Getting the Electron runtime from ${name}`)
    const staging = makeStaging(path.dirname(dist))
    try {
      renameSync(await fetch(staging), dist)
      return
    } catch (error) {
      if (error instanceof Interrupted) throw error
      // Another process filled it meanwhile.
      if (existsSync(dist)) return
      report(error instanceof Error ? error.message : String(error))
    } finally {
      rmSync(staging, { recursive: true, force: true })
    }
  }
  throw new SetupError(
    'Could not get the Electron runtime. Check the network and try again, or set ELECTRON_OVERRIDE_DIST_PATH to a ' +
      'folder that holds Electron 41 or later.',
  )
}

/** @param {string} cache */
function makeStaging(cache) {
  try {
    mkdirSync(cache, { recursive: true })
    return mkdtempSync(path.join(cache, 'partial-'))
  } catch {
    throw new SetupError(`Cannot write to ${cache}. Set XDG_CACHE_HOME to a folder that you can write to.`)
  }
}

/** @returns {string} */
function wantedVersion() {
  return JSON.parse(readFileSync(findElectronManifest(), 'utf8')).version
}

function findElectronManifest() {
  try {
    return createRequire(import.meta.url).resolve('electron/package.json')
  } catch {
    throw new SetupError('The electron package is missing. Install Signalbox again, with its peer dependencies.')
  }
}
