import { basename } from 'node:path'
import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '*.spec.ts',
  outputDir: `test-results/${basename(process.env.SIGNALBOX_OUT_DIR ?? 'out')}`,
  // The windows share one display, and so one keyboard focus and one clipboard.
  workers: 1,
  forbidOnly: true,
  // Generous, because every wait is for a condition: only a failing test ever uses this up.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
})
