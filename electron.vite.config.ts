import { join } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { compileEagerly } from './scripts/lib/compile-eagerly.js'
import { notAtLaunch } from './scripts/lib/not-at-launch.js'
import { operationNames } from './scripts/lib/operation-names.js'
import { copyVendored } from './scripts/lib/vendored.js'

const out = process.env.SIGNALBOX_OUT_DIR ?? join(import.meta.dirname, 'out')

export default defineConfig({
  main: {
    plugins: [{ name: 'vendored', writeBundle: () => copyVendored(join(out, 'main')) }],
    build: {
      outDir: join(out, 'main'),
      rolldownOptions: {
        input: {
          index: 'src/main/desktop/index.ts',
          cli: 'src/main/cli/index.ts',
          'adapter-runner': 'src/main/adapter-runner/index.ts',
          'builder-agent': 'src/main/builder-agent/index.ts',
          'demo-agent': 'src/demo/index.ts',
          askpass: 'src/main/host/projects/forge/askpass.ts',
          relay: 'src/main/host/processes/relay.ts',
          confine: 'src/main/host/processes/sandbox/confine.ts',
          'parser-worker': 'src/main/host/store/parsers/worker.ts',
          'store-worker': 'src/main/host/store/worker.ts',
        },
      },
    },
    // Its CommonJS build loads its own parts with a `require` that no bundler can follow.
    resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
  },
  preload: {
    plugins: [operationNames()],
    // A sandboxed preload cannot be an ES module.
    build: { outDir: join(out, 'preload'), rolldownOptions: { output: { format: 'cjs' } } },
  },
  renderer: {
    plugins: [react(), notAtLaunch('zod'), compileEagerly()],
    worker: { format: 'es' },
    // The content security policy allows no `data:` fonts.
    build: { outDir: join(out, 'renderer'), minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
  },
})
