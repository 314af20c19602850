// The programs that a host starts by their paths. From source, each start would load hundreds of modules, and most
// tests start several, so vitest bundles them once before it runs any test.

import { join } from 'node:path'

export const PROGRAM_SOURCES = {
  'store-worker': 'src/main/host/store/worker.ts',
  'parser-worker': 'src/main/host/store/parsers/worker.ts',
  cli: 'src/main/cli/index.ts',
  askpass: 'src/main/host/projects/forge/askpass.ts',
  relay: 'src/main/host/processes/relay.ts',
  confine: 'src/main/host/processes/sandbox/confine.ts',
  'adapter-runner': 'src/main/adapter-runner/index.ts',
  'builder-agent': 'src/main/builder-agent/index.ts',
  'demo-agent': 'src/demo/index.ts',
}

export function programPath(name: keyof typeof PROGRAM_SOURCES): string {
  return join(String(process.env.SIGNALBOX_TEST_PROGRAMS), `${name}.mjs`)
}
