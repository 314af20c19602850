import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build } from 'esbuild'
import { NODE_BANNER } from '../../scripts/lib/client-package.js'
import { copyVendored } from '../../scripts/lib/vendored.js'
import { PROGRAM_SOURCES } from './programs.ts'

/** What the relay uses and Node 20 lacks: see plain-node.ts. */
const FOR_NODE_20 = `
Map.groupBy ??= (items, keyOf) => {
  const groups = new Map()
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item])
  return groups
};`

/** Vitest's global set-up. Gives the function that removes the bundles. */
export default async function bundlePrograms(): Promise<() => void> {
  const folder = mkdtempSync(join(tmpdir(), 'sb-programs-'))
  await build({
    absWorkingDir: join(import.meta.dirname, '../..'),
    entryPoints: PROGRAM_SOURCES,
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    // As in the app's build, the relay loads the sandbox only when it needs it.
    splitting: true,
    format: 'esm',
    platform: 'node',
    // Some dependencies are CommonJS: prefer their ES modules, and give the rest a `require`.
    mainFields: ['module', 'main'],
    banner: { js: NODE_BANNER + FOR_NODE_20 },
  })
  copyVendored(folder)
  process.env.SIGNALBOX_TEST_PROGRAMS = folder
  return () => rmSync(folder, { recursive: true, force: true })
}
