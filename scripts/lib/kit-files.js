// Makes `out/kit`: what `signalbox addon new` and `signalbox addon test` need beside the command line's own code.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { gzipSync } from 'node:zlib'
import { NODE_BANNER } from './client-package.js'
import { ROOT } from './paths.js'

const TYPE_PACKAGES = ['@types/react', 'csstype', '@types/node', 'undici-types']
/** The folders named after a version of TypeScript are for older ones than any editor has. */
const IS_WANTED = /^(?!ts\d).*(\.d\.ts|package\.json|LICENSE)$/

/**
 * @param {string} folder
 * @param {string} name
 */
function declarationsIn(folder, name) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => IS_WANTED.test(file))
    .map((file) => [`${name}/${file.replaceAll(path.sep, '/')}`, readFileSync(path.join(folder, file), 'utf8')])
}

/** @param {string} out It must have `visualizers` already. */
export async function buildKitFiles(out) {
  const folder = path.join(out, 'kit')
  rmSync(folder, { recursive: true, force: true })
  // Imported late: set-up may only just have installed it.
  const { build } = await import('esbuild')
  await build({
    entryPoints: [path.join(ROOT, 'src/renderer/features/addons/card-player.ts')],
    outdir: folder,
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'node',
    define: { 'process.env.NODE_ENV': '"production"' },
    banner: { js: NODE_BANNER },
    logLevel: 'error',
  })
  // One file, because an installer leaves out every declaration.
  const files = [
    ...declarationsIn(path.join(out, 'visualizers'), 'signalbox'),
    ...TYPE_PACKAGES.flatMap((name) => declarationsIn(path.join(ROOT, 'node_modules', name), name)),
  ]
  writeFileSync(path.join(folder, 'types.json.gz'), gzipSync(JSON.stringify(Object.fromEntries(files))))
}
