import path from 'node:path'
import { buildVariables } from './lib/build.js'
import { callerEnvironment } from './lib/caller.js'
import { outFolder, ROOT, TOOLS } from './lib/paths.js'
import { prepareElectron } from './lib/prepare.js'
import { runInForeground } from './lib/run.js'
import { runScript } from './lib/script.js'
import { isRoot } from './lib/system.js'

await runScript(async () => {
  // A folder of its own, so that `npm start` and the tests never run a development build.
  const out = `${outFolder()}-dev`
  const env = {
    ...callerEnvironment(process.env),
    ...buildVariables(out),
    ELECTRON_EXEC_PATH: await prepareElectron(),
    // Some editors' terminals set it, and Electron would then open no window.
    ELECTRON_RUN_AS_NODE: undefined,
  }
  const args = ['dev', '--watch', '--entry', path.join(out, 'main/index.js'), ...(isRoot() ? ['--noSandbox'] : [])]
  return runInForeground(process.execPath, [TOOLS.electronVite, ...args, ...process.argv.slice(2)], { cwd: ROOT, env })
})
