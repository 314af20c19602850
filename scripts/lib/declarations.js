import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { ROOT, TOOLS } from './paths.js'
import { runStep } from './run.js'
import { SetupError } from './script.js'

/** @typedef {{ entries: string[], root: string, folder: string }} Places */

/**
 * Writes the declarations of a public module, and of all that it imports.
 * @param {string} name
 * @param {Places} places
 */
export async function emitDeclarations(name, { entries, root, folder }) {
  // A build does not check types, here or anywhere: `npm run typecheck` does.
  const options = '--ignoreConfig --noCheck --declaration --emitDeclarationOnly --strict --jsx react-jsx'.split(' ')
  const places = ['--rootDir', root, '--outDir', folder, ...entries]
  if (!(await runStep(process.execPath, [TOOLS.tsc, ...options, ...places], { cwd: ROOT }))) {
    throw new SetupError(`The declarations of ${name} could not be made. Fix the error above.`)
  }
}

/**
 * Points a declaration's imports at their copies in `folder`.
 * @param {string} file
 * @param {Places} places
 */
function relink(file, { root, folder }) {
  const from = (/** @type {string} */ inFolder) =>
    `./${path.relative(path.dirname(file), path.join(folder, inFolder)).replaceAll(path.sep, '/') || '.'}`
  const copyOf = (/** @type {string} */ layer) =>
    from(path.relative(root, path.join(ROOT, layer === 'adapters' ? '' : 'src', layer)))
  const text = readFileSync(file, 'utf8')
    .replace(/^import ['"].*\.css['"];\n/gm, '')
    .replace(/(['"])#(core|renderer|adapters)\//g, (_, quote, layer) => `${quote}${copyOf(layer)}/`)
    .replace(/(['"])zod(\/[\w/]+)?\1/g, `$1${from('zod')}$2/index.js$1`)
  writeFileSync(file, text)
}

/**
 * Likewise, in a form that needs neither the project's own `imports` nor zod.
 * @param {string} name
 * @param {Places} places
 */
export async function emitPortableDeclarations(name, places) {
  const { folder } = places
  await emitDeclarations(name, places)
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (file.endsWith('.d.ts')) relink(path.join(folder, file), places)
  }
  // Many types are inferred from zod's schemas.
  cpSync(path.join(ROOT, 'node_modules/zod'), path.join(folder, 'zod'), {
    recursive: true,
    filter: (file) => (statSync(file).isDirectory() ? !/[/\\](src|v3)$/.test(file) : /(\.d\.ts|LICENSE)$/.test(file)),
  })
}
