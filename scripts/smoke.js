// Usage: smoke.js COMMAND. Checks an installed `signalbox` command on any system, in a home folder of its own.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { ensureDependencies } from './lib/dependencies.js'
import { withDisplay } from './lib/display.js'
import { report, runScript } from './lib/script.js'
import { scratchEnvironment } from './lib/test-environment.js'

await runScript(async () => {
  const [command, ...extra] = process.argv.slice(2)
  if (!command || extra.length > 0) {
    report('Usage: npm run smoke -- PATH_OF_THE_SIGNALBOX_COMMAND')
    return 2
  }
  await ensureDependencies()
  // Imported late: set-up may only just have installed Playwright.
  const { smokeTest } = await import('./packaging/smoke-test.js')

  const home = realpathSync(mkdtempSync(path.join(tmpdir(), 'signalbox-smoke-')))
  // A copy from npm would otherwise fetch its runtime again, into the empty home folder.
  const { ELECTRON_OVERRIDE_DIST_PATH } = process.env
  const env = { ...scratchEnvironment(process.env, home), ELECTRON_OVERRIDE_DIST_PATH }
  try {
    await withDisplay(home, (display) => smokeTest(path.resolve(command), { cwd: home, env: { ...env, ...display } }))
    report(`${command} compiled an addon, ran the demo and a terminal, and exported the session.`)
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 10 })
  }
})
