import { existsSync, rmSync } from 'node:fs'
import path from 'node:path'
import { buildAddonPackage } from './addon-package.js'
import { buildArtifactsPackage } from './artifacts-package.js'
import { buildClientPackage } from './client-package.js'
import { buildKitFiles } from './kit-files.js'
import { withLock } from './lock.js'
import { ROOT, TOOLS } from './paths.js'
import { runStep } from './run.js'
import { report, SetupError } from './script.js'
import { describeFiles, readStamp, writeStamp } from './stamp.js'

const SOURCES = [
  'src',
  'adapters',
  'resources',
  'electron.vite.config.ts',
  'package.json',
  'package-lock.json',
  'tsconfig.base.json',
]
/** Compiling for the oldest supported Electron gives one build that runs on whichever runtime set-up found. */
const OLDEST_ELECTRON = '41'

/** @param {string} out */
export function buildVariables(out) {
  return { SIGNALBOX_OUT_DIR: out, ELECTRON_MAJOR_VER: OLDEST_ELECTRON }
}

/** @param {string} out */
export function cliEntry(out) {
  return path.join(out, 'main/cli.js')
}

/**
 * Builds into `out`, unless it holds a finished build of the present sources.
 * @param {string} out
 */
export async function ensureBuild(out) {
  const stamp = path.join(out, '.sources')
  const describeSources = () => describeFiles(SOURCES.map((source) => path.join(ROOT, source)))
  const isCurrent = () => readStamp(stamp) === describeSources() && existsSync(cliEntry(out))
  if (isCurrent()) return
  await withLock(path.basename(out), async () => {
    if (isCurrent()) return
    report('Building')
    // Taken first, so that an edit made during the build brings another.
    const sources = describeSources()
    rmSync(stamp, { force: true })
    const env = { ...process.env, ...buildVariables(out), NODE_ENV: 'production' }
    if (!(await runStep(process.execPath, [TOOLS.electronVite, 'build', '--logLevel', 'warn'], { cwd: ROOT, env }))) {
      throw new SetupError('The build failed. Fix the error above and try again.')
    }
    await buildAddonPackage(out)
    await Promise.all([buildArtifactsPackage(out), buildClientPackage(out), buildKitFiles(out)])
    writeStamp(stamp, sources)
  })
}
