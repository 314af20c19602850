import { ensureBuild } from './lib/build.js'
import { ensureDependencies } from './lib/dependencies.js'
import { outFolder } from './lib/paths.js'
import { runScript } from './lib/script.js'

await runScript(async () => {
  const out = outFolder()
  await ensureDependencies()
  await ensureBuild(out)
})
