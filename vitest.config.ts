import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    exclude: ['**/node_modules/**', 'test/fixtures/**'],
    setupFiles: ['test/support/setup.ts'],
    // Real processes and CLIs start slowly on a busy machine; no test depends on this being short.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000 } },
    // Most tests wait on other processes, so with one worker a core, a fifth of the time would go unused.
    maxWorkers: availableParallelism() + 1,
    execArgv: ['--disable-warning=ExperimentalWarning'],
  },
})
