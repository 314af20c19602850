import { ensureDependencies } from './lib/dependencies.js'
import { runScript } from './lib/script.js'

await runScript(async () => {
  await ensureDependencies()
})
