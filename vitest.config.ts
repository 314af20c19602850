import { availableParallelism } from 'node:os'
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config'

const EVERY_TEST = 'test/**/*.test.{ts,tsx}'
/** The kills and the sleep are for the full run, and look at processes through /proc. */
const SOAKS = process.env.SIGNALBOX_TEST_FULL && process.platform === 'linux'
const NOT_TESTS = ['**/node_modules/**', 'test/fixtures/**', ...(SOAKS ? [] : ['test/soak/**'])]
/** These need a window or replace modules, so each file gets a thread or a process of its own. */
const OF_THE_PAGE = 'test/renderer/**/*.test.{ts,tsx}'
const WITH_MOCKED_MODULES = 'test/main/{addons,diagnostics}/*.test.ts'
const NO_WARNINGS = '--disable-warning=ExperimentalWarning'

function project(own: TestProjectInlineConfiguration['test']): TestProjectInlineConfiguration {
  return {
    test: {
      exclude: NOT_TESTS,
      setupFiles: ['test/support/setup.ts'],
      // Real processes and CLIs start slowly on a busy machine; no test depends on this being short.
      testTimeout: 120_000,
      hookTimeout: 120_000,
      expect: { poll: { timeout: 45_000 } },
      execArgv: [NO_WARNINGS],
      ...own,
    },
  }
}

export default defineConfig({
  test: {
    globalSetup: ['test/support/bundle-programs.ts'],
    // Most tests wait on other processes or on real deadlines, so one worker a core would leave the cores idle.
    maxWorkers: availableParallelism() + 2,
    projects: [
      // These files share a process, because loading the host takes longer than most of them do.
      project({
        name: 'host',
        include: [EVERY_TEST],
        exclude: [...NOT_TESTS, OF_THE_PAGE, WITH_MOCKED_MODULES],
        isolate: false,
        // Each start of git copies the tables of this process's memory, so a small nursery makes that quicker.
        execArgv: [NO_WARNINGS, '--max-semi-space-size=2'],
      }),
      project({ name: 'mocked', include: [WITH_MOCKED_MODULES] }),
      project({ name: 'page', include: [OF_THE_PAGE], pool: 'threads' }),
    ],
  },
})
