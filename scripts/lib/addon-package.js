// Makes `signalbox/visualizers` from the window's own source, in a form that needs nothing but React's types.
import { rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { emitPortableDeclarations } from './declarations.js'
import { ROOT } from './paths.js'

const PUBLIC = 'renderer/visualizers/public.ts'
/** The types of `signalbox/addon`, which share most of these declarations. */
const ADDON_TYPES = 'core/addons/public.ts'
const SOURCE = path.join(ROOT, 'src', PUBLIC)

/** The files other than scripts that an addon may import. */
const ASSET_TYPES = [
  "declare module '*.module.css' { const classes: Record<string, string>; export default classes }",
  "declare module '*.css' {}",
  ...['svg', 'png', 'jpg', 'jpeg', 'gif', 'webp', 'avif'].map(
    (extension) => `declare module '*.${extension}' { const address: string; export default address }`,
  ),
]

/** @param {string} folder */
async function writeDeclarations(folder) {
  const entries = [SOURCE, path.join(ROOT, 'src', ADDON_TYPES)]
  await emitPortableDeclarations('signalbox/visualizers', { entries, root: path.join(ROOT, 'src'), folder })
  writeFileSync(path.join(folder, 'addon.d.ts'), `export type * from './${ADDON_TYPES}'\n`)
  writeFileSync(path.join(folder, 'assets.d.ts'), ASSET_TYPES.join('\n'))
  writeFileSync(path.join(folder, 'index.d.ts'), `/// <reference path="assets.d.ts" />\nexport * from './${PUBLIC}'\n`)
}

/**
 * The app supplies the real module to what it compiles. This one leads there from an addon that another tool has
 * bundled, and lets a test outside the app import an addon.
 * @param {string} folder
 */
async function writeModule(folder) {
  // Imported late: set-up may only just have installed it.
  const { build } = await import('esbuild')
  const { metafile } = await build({ entryPoints: [SOURCE], format: 'esm', write: false, metafile: true })
  const names = Object.values(metafile.outputs).flatMap(({ exports }) => exports)
  const contents = `
    import { RUNTIME_KEY } from './core/addons/runtime.ts'
    import * as portable from './renderer/visualizers/define.ts'
    const app = globalThis[Symbol.for(RUNTIME_KEY)]?.modules['signalbox/visualizers'] ?? portable
    const absent = (name) => () => { throw new Error(name + ' can only be drawn inside Signalbox.') }
    ${names.map((name) => `export const ${name} = app.${name} ?? absent('${name}')`).join('\n')}`
  const stdin = { contents, resolveDir: path.join(ROOT, 'src') }
  await build({ stdin, bundle: true, format: 'esm', outfile: path.join(folder, 'index.js'), logLevel: 'error' })
}

/** @param {string} out */
export async function buildAddonPackage(out) {
  const folder = path.join(out, 'visualizers')
  rmSync(folder, { recursive: true, force: true })
  await writeDeclarations(folder)
  await writeModule(folder)
}
