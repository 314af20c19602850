// Usage: test.js all | full | unit [VITEST ARGS] | e2e [PLAYWRIGHT ARGS] | bench [PLAYWRIGHT ARGS]

import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { ensureBuild } from './lib/build.js'
import { ensureDependencies } from './lib/dependencies.js'
import { withDisplay } from './lib/display.js'
import { ensureFarNode } from './lib/far-node.js'
import { outFolder, ROOT, TEST_AGENTS, TOOLS } from './lib/paths.js'
import { prepareElectron } from './lib/prepare.js'
import { runInForeground } from './lib/run.js'
import { report, runScript } from './lib/script.js'
import { ensureFaketime, ensureSquashfs, ensureTestTools } from './lib/system.js'
import { testEnvironment } from './lib/test-environment.js'

await runScript(async () => {
  const [suite, ...args] = process.argv.slice(2)
  const isPart = suite === 'unit' || suite === 'e2e' || suite === 'bench'
  const isWhole = (suite === 'all' || suite === 'full') && args.length === 0
  if (!isPart && !isWhole) {
    report('To choose tests, use `npm run test:unit -- ARGS` or `npm run test:e2e -- ARGS`.')
    return 2
  }

  const out = outFolder()
  const electron = await prepareElectron()
  await ensureDependencies(TEST_AGENTS)
  if (suite === 'full' || process.env.SIGNALBOX_TEST_FULL) {
    await ensureDependencies(path.join(TEST_AGENTS, 'pi'))
    await ensureFaketime()
    await ensureSquashfs()
  }
  await ensureTestTools()
  if (suite !== 'unit') await ensureBuild(out)

  const home = mkdtempSync(path.join(tmpdir(), 'signalbox-home-'))
  const env = testEnvironment(process.env, { home, electron, out, agents: TEST_AGENTS })
  if (suite === 'full') env.SIGNALBOX_TEST_FULL = '1'
  const node = env.SIGNALBOX_TEST_FULL || suite === 'bench' ? await ensureFarNode() : undefined
  if (node) env.SIGNALBOX_TEST_FAR_NODE = node
  // Thousands of processes and threads would each compile the same code. A benchmark must pay for that as a user does.
  if (suite !== 'bench') env.NODE_COMPILE_CACHE = path.join(home, 'compiled')
  const colour = process.stdout.isTTY ? [] : ['--no-color']
  const runUnit = () =>
    runInForeground(electron, [TOOLS.vitest, 'run', ...colour, ...args], {
      cwd: ROOT,
      env: { ...env, ELECTRON_RUN_AS_NODE: '1', SIGNALBOX_TEST_NODE: process.execPath },
    })
  const config = suite === 'bench' ? ['--config', 'test/bench'] : []
  const runEndToEnd = () =>
    withDisplay(home, (display) =>
      runInForeground(process.execPath, [TOOLS.playwright, 'test', ...config, ...args], {
        cwd: ROOT,
        env: { ...env, ...display },
      }),
    )
  try {
    if (suite === 'unit') return await runUnit()
    if (isPart) return await runEndToEnd()
    return (await runUnit()) || (await runEndToEnd())
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
  }
})
