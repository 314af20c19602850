import { existsSync } from 'node:fs'
import path from 'node:path'
import { cacheFolder } from './paths.js'
import { runStep } from './run.js'
import { report } from './script.js'
import { isOnPath } from './system.js'

/**
 * A Node that is not Electron, for the tests' other machine. Gives its folder, or nothing without micromamba: Electron
 * then stands in, as it does in `npm test`.
 */
export async function ensureFarNode() {
  const folder = path.join(cacheFolder(), 'node-24')
  if (existsSync(path.join(folder, 'bin/node'))) return folder
  if (process.platform !== 'linux' || !isOnPath('micromamba')) return undefined
  report('Installing Node 24 for the tests of other hosts')
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge', 'nodejs=24']
  return (await runStep('micromamba', args)) ? folder : undefined
}
