// Makes `signalbox/visualizers` from the window's own source, in a form that needs nothing but React's types.
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { emitDeclarations } from './declarations.js'
import { ROOT } from './paths.js'

const PUBLIC = 'renderer/visualizers/public.ts'
const SOURCE = path.join(ROOT, 'src', PUBLIC)

/** The files other than scripts that an addon may import. */
const ASSET_TYPES = [
  "declare module '*.module.css' { const classes: Record<string, string>; export default classes }",
  "declare module '*.css' {}",
  ...['svg', 'png', 'jpg', 'jpeg', 'gif', 'webp', 'avif'].map(
    (extension) => `declare module '*.${extension}' { const address: string; export default address }`,
  ),
]

/**
 * Points a declaration's imports at their copies in `folder`.
 * @param {string} file
 * @param {string} folder
 */
function relink(file, folder) {
  const up = path.relative(path.dirname(file), folder).replaceAll(path.sep, '/') || '.'
  const text = readFileSync(file, 'utf8')
    .replace(/^import ['"].*\.css['"];\n/gm, '')
    .replace(/(['"])#(core|renderer)\//g, `$1${up}/$2/`)
    .replace(/(['"])zod(\/[\w/]+)?\1/g, `$1${up}/zod$2/index.js$1`)
  writeFileSync(file, text)
}

/** @param {string} folder */
async function writeDeclarations(folder) {
  await emitDeclarations('signalbox/visualizers', { entry: SOURCE, root: path.join(ROOT, 'src'), folder })
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (name.endsWith('.d.ts')) relink(path.join(folder, name), folder)
  }
  // The types of actions and observations are inferred from zod's schemas.
  cpSync(path.join(ROOT, 'node_modules/zod'), path.join(folder, 'zod'), {
    recursive: true,
    filter: (file) => (statSync(file).isDirectory() ? !/[/\\](src|v3)$/.test(file) : /(\.d\.ts|LICENSE)$/.test(file)),
  })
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
