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
    // Most tests wait on other processes, so the core that vitest would keep free is better used.
    maxWorkers: '100%',
    execArgv: ['--disable-warning=ExperimentalWarning'],
  },
})
