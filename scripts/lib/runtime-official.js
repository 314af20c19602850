import { closeSync, cpSync, openSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { runStep } from './run.js'
import { SetupError } from './script.js'

/**
 * Runs the electron package's own installer, which verifies checksums and honours ELECTRON_MIRROR. It unpacks beside
 * itself, so a copy of it runs: the package's folder may be read-only.
 * @param {string} manifest The electron package's package.json.
 * @param {string} staging
 */
export async function fetchOfficial(manifest, staging) {
  const copy = path.join(staging, 'electron')
  cpSync(path.dirname(manifest), copy, { recursive: true })
  const env = {
    ...process.env,
    NODE_PATH: createRequire(manifest).resolve.paths('@electron/get')?.join(path.delimiter),
    electron_config_cache: path.join(staging, 'download'),
  }
  // Its failure is a stack trace, and no reason for alarm while there is a fallback: show only the first line.
  const logFile = path.join(staging, 'errors.log')
  const log = openSync(logFile, 'w')
  const args = ['--no-warnings', path.join(copy, 'install.js')]
  const worked = await runStep(process.execPath, args, { env, stdio: ['ignore', 2, log] }).finally(() => closeSync(log))
  if (worked) return path.join(copy, 'dist')
  const reason = readFileSync(logFile, 'utf8').match(/^\w*Error\b.*/m)?.[0] ?? 'no reason given'
  throw new SetupError(`The download failed (${reason}).`)
}
