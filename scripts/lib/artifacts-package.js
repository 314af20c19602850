// Makes `signalbox/artifacts`: the parser as one module that imports nothing.
import { rmSync } from 'node:fs'
import path from 'node:path'
import { emitDeclarations } from './declarations.js'
import { ROOT } from './paths.js'

/** @param {string} out */
export async function buildArtifactsPackage(out) {
  const root = path.join(ROOT, 'src/core/artifacts')
  const entry = path.join(root, 'index.ts')
  const folder = path.join(out, 'artifacts')
  rmSync(folder, { recursive: true, force: true })
  await emitDeclarations('signalbox/artifacts', { entries: [entry], root, folder })
  // Imported late: set-up may only just have installed it.
  const { build } = await import('esbuild')
  await build({ entryPoints: [entry], bundle: true, format: 'esm', outdir: folder, logLevel: 'error' })
}
