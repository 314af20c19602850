import path from 'node:path'
import { parseArgs } from 'node:util'
import { ROOT } from '../lib/paths.js'
import { SetupError } from '../lib/script.js'

/** @type {Partial<Record<NodeJS.Platform, string[]>>} */
const INSTALLERS = { linux: ['deb', 'tar.gz', 'appimage'], darwin: ['dmg'], win32: ['nsis'] }
const OPTIONS = /** @type {const} */ ({ fast: { type: 'boolean' }, output: { type: 'string' } })

/**
 * Reads the arguments of `npm run package`. A target that is named must be made; of the default ones, those whose tools
 * are missing are skipped.
 * @param {string[]} args
 */
export function packagingRequest(args, platform = process.platform) {
  const installers = INSTALLERS[platform]
  if (!installers) throw new SetupError(`There is no installer for ${platform}. Use \`npm start\`.`)
  const known = [...installers, 'dir']
  const usage = `Usage: npm run package -- [${known.join('|')}]... [--fast] [--output FOLDER]`
  let parsed
  try {
    parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true })
  } catch (error) {
    throw new SetupError(`${error instanceof Error ? error.message : error}\n${usage}`)
  }
  const named = [...new Set(parsed.positionals.map((target) => target.toLowerCase()))]
  const unknown = named.find((target) => !known.includes(target))
  if (unknown !== undefined) throw new SetupError(`This system cannot make “${unknown}”.\n${usage}`)
  return {
    targets: named.length > 0 ? named : installers,
    maySkip: named.length === 0,
    fast: parsed.values.fast ?? false,
    output: path.resolve(ROOT, parsed.values.output ?? 'dist'),
  }
}
