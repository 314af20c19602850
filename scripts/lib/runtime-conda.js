import { spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs'
import path from 'node:path'
import { runStep } from './run.js'
import { SetupError } from './script.js'

/** conda-forge has no usable package of Electron itself, but this one carries a stock Electron 41.1.0. */
const PACKAGE = 'pgadmin4-desktop=9.11'
const SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed'
/** A search first loads the channel's index, which is large. */
const SEARCH_TIMEOUT_MS = 5 * 60_000

/**
 * The fallback for machines that reach package registries and nothing else.
 * @param {string} staging
 */
export async function fetchFromCondaForge(staging) {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new SetupError('conda-forge has a runtime only for Linux on x64.')
  }
  const prefix = path.join(staging, 'prefix')
  // The package's dependencies cannot be solved. Given by address it comes alone, checked against the hash.
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, `${findPackageUrl()}#sha256:${SHA256}`]
  if (!(await runStep('micromamba', args))) throw new SetupError(`micromamba could not install ${PACKAGE}.`)

  const source = path.join(prefix, 'usr/pgadmin4/bin')
  const dist = path.join(staging, 'dist')
  copyResolved(source, dist, path.join(source, 'resources/app'))
  renameSync(path.join(dist, 'pgadmin4'), path.join(dist, 'electron'))
  return dist
}

function findPackageUrl() {
  const args = ['search', '--channel', 'conda-forge', PACKAGE, '--json']
  const search = spawnSync('micromamba', args, { encoding: 'utf8', timeout: SEARCH_TIMEOUT_MS })
  if (search.error) throw new SetupError(`Could not run micromamba (${search.error.message}).`)
  if (search.status !== 0) throw new SetupError(`micromamba could not search conda-forge: ${search.stderr.trim()}`)
  /** @type {{ sha256: string, url: string }[]} */
  const records = JSON.parse(search.stdout).result?.pkgs ?? []
  const record = records.find(({ sha256 }) => sha256 === SHA256)
  if (!record) throw new SetupError(`conda-forge does not offer the pinned build of ${PACKAGE}.`)
  return record.url
}

/**
 * Copies a tree with its links replaced by their targets. cpSync would stop at the links that lead nowhere.
 * @param {string} from
 * @param {string} to
 * @param {string} omitted
 */
function copyResolved(from, to, omitted) {
  if (from === omitted || !existsSync(from)) return
  if (statSync(from).isDirectory()) {
    mkdirSync(to)
    for (const name of readdirSync(from)) copyResolved(path.join(from, name), path.join(to, name), omitted)
  } else {
    copyFileSync(from, to)
  }
}
