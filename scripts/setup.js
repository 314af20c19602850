import { ensureBuild } from './lib/build.js'
import { outFolder } from './lib/paths.js'
import { prepareElectron } from './lib/prepare.js'
import { describeRuntime } from './lib/runtime.js'
import { report, runScript } from './lib/script.js'

await runScript(async () => {
  const out = outFolder()
  const electron = await prepareElectron()
  await ensureBuild(out)
  report(`Ready, on ${describeRuntime(electron)}`)
})
