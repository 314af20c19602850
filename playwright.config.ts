import { basename } from 'node:path'
import { defineConfig } from '@playwright/test'

// Windows on one display share a keyboard focus and a clipboard, so each worker needs its own.
const displays = process.env.SIGNALBOX_TEST_DISPLAYS?.split(' ')
if (displays) process.env.DISPLAY = displays[Number(process.env.TEST_PARALLEL_INDEX ?? 0)]

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '*.spec.ts',
  outputDir: `test-results/${basename(process.env.SIGNALBOX_OUT_DIR ?? 'out')}`,
  workers: displays?.length ?? 1,
  // Tests share nothing, so a long file need not keep one worker busy after the others are done.
  fullyParallel: true,
  grepInvert: process.env.SIGNALBOX_TEST_FULL ? undefined : /@full/,
  forbidOnly: true,
  // Generous, because every wait is for a condition: only a failing test ever uses this up.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
})
