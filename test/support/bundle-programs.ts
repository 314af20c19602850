import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build } from 'esbuild'
import { PROGRAM_SOURCES } from './programs.ts'

/** Vitest's global set-up. Gives the function that removes the bundles. */
export default async function bundlePrograms(): Promise<() => void> {
  const folder = mkdtempSync(join(tmpdir(), 'sb-programs-'))
  await build({
    absWorkingDir: join(import.meta.dirname, '../..'),
    entryPoints: PROGRAM_SOURCES,
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    format: 'esm',
    platform: 'node',
    // Some dependencies are CommonJS: prefer their ES modules, and give the rest a `require`.
    mainFields: ['module', 'main'],
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url)" },
  })
  process.env.SIGNALBOX_TEST_PROGRAMS = folder
  return () => rmSync(folder, { recursive: true, force: true })
}
