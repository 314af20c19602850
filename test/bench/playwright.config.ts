import { defineConfig } from '@playwright/test'

export default defineConfig({
  testMatch: '*.bench.ts',
  outputDir: '../../test-results/bench',
  // Nothing may run beside a measurement.
  workers: 1,
  use: { agents: ['claude', 'codex', 'gemini', 'opencode'] },
  forbidOnly: true,
  timeout: 20 * 60_000,
  expect: { timeout: 5 * 60_000 },
  reporter: [['list'], ['./support/table-reporter.ts']],
})
