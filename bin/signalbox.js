#!/usr/bin/env node
import { cliEntry, ensureBuild } from '../scripts/lib/build.js'
import { callerEnvironment, callerFolder } from '../scripts/lib/caller.js'
import { isCheckout, outFolder, ROOT } from '../scripts/lib/paths.js'
import { prepareElectron } from '../scripts/lib/prepare.js'
import { runInForeground } from '../scripts/lib/run.js'
import { runScript } from '../scripts/lib/script.js'

await runScript(async () => {
  const out = outFolder(isCheckout() ? process.env : {})
  const electron = await prepareElectron()
  if (isCheckout()) await ensureBuild(out)

  const cwd = callerFolder(process.env, process.cwd(), ROOT)
  const env = { ...callerEnvironment(process.env), PWD: cwd, ELECTRON_RUN_AS_NODE: '1' }
  const args = ['--disable-warning=ExperimentalWarning', cliEntry(out), ...process.argv.slice(2)]
  return runInForeground(electron, args, { cwd, env })
})
