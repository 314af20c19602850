// Makes `signalbox/client`: one module for the user's own Node, and its declarations.
import { rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { emitPortableDeclarations } from './declarations.js'
import { ROOT } from './paths.js'

const PUBLIC = 'src/main/client/public/index.ts'

/** A `require` for the dependencies that are CommonJS, and what the runner uses and Node 20 lacks. */
export const NODE_BANNER = `const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
Promise.withResolvers ??= () => {
  const parts = {}
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }))
  return parts
};`

/** @param {string} out */
export async function buildClientPackage(out) {
  const folder = path.join(out, 'client')
  const entry = path.join(ROOT, PUBLIC)
  rmSync(folder, { recursive: true, force: true })
  await emitPortableDeclarations('signalbox/client', { entries: [entry], root: ROOT, folder })
  writeFileSync(path.join(folder, 'index.d.ts'), `export * from './${PUBLIC}'\n`)
  // Imported late: set-up may only just have installed it.
  const { build } = await import('esbuild')
  await build({
    entryPoints: [entry],
    outdir: folder,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    banner: { js: NODE_BANNER },
    logLevel: 'error',
  })
}
