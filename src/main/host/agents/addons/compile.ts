import { createHash } from 'node:crypto'
import { readFile, realpath, stat } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { extname, isAbsolute, join, relative, sep } from 'node:path'
import type * as Esbuild from 'esbuild'
import { NO_ENTRY, VISUALIZER_EXPORTS } from '#core/addons/interface.ts'
import { RUNTIME_KEY, SHARED_MODULES } from '#core/addons/runtime.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'

/** The compiler is a process of its own. It outlives a burst of saves, and starts again in some 50 ms. */
const IDLE_MS = 5000
/** Pictures are inlined, so each is held in memory for as long as the addon is loaded. */
const MAX_IMAGE_BYTES = 1024 * 1024
/** One mistake can cause hundreds of errors, and the first few are the ones to read. */
const MAX_ERRORS = 10

const IMAGES = ['.svg', '.png', '.jpg', '.jpeg', '.gif', '.webp', '.avif']
const RUNTIME = `globalThis[Symbol.for(${JSON.stringify(RUNTIME_KEY)})]`
const VISUALIZERS = 'signalbox/visualizers'
const CSS_MODULE = /\.module\.css$/
const TAGGED_CSS_MODULE = /\.[\da-f]{6}\.module\.css$/

export interface CompiledRenderer {
  /** An ES module with the exports of the entry. */
  script: string
  style?: string
  /** Mistakes that do not keep it from compiling. */
  warnings: string[]
}

let esbuild: typeof Esbuild | undefined
let compiling = 0
let idle: NodeJS.Timeout | undefined

function loadEsbuild(): typeof Esbuild {
  const require = createRequire(import.meta.url)
  const program = process.platform === 'win32' ? 'esbuild.exe' : 'bin/esbuild'
  const archived = require.resolve(`@esbuild/${process.platform}-${process.arch}/${program}`)
  // A program cannot be run from inside the app's archive.
  const ESBUILD_BINARY_PATH = archived.replace(`${sep}app.asar${sep}`, `${sep}app.asar.unpacked${sep}`)
  const { env } = process
  // It is read once, from a copy: the real environment must not change while other threads read it.
  process.env = { ...env, ESBUILD_BINARY_PATH }
  try {
    return require('esbuild')
  } finally {
    process.env = env
  }
}

async function withEsbuild<T>(work: (compiler: typeof Esbuild) => Promise<T>): Promise<T> {
  esbuild ??= loadEsbuild()
  const { stop } = esbuild
  clearTimeout(idle)
  compiling++
  try {
    return await work(esbuild)
  } finally {
    if (--compiling === 0) idle = setTimeout(stop, IDLE_MS).unref()
  }
}

const refuse = (text: string) => ({ errors: [{ text }] })
const untagged = (path: string) => path.replace(TAGGED_CSS_MODULE, '.module.css')

const shareWithApp: Esbuild.Plugin = {
  name: 'share-with-app',
  setup(build) {
    const filter = new RegExp(`^(${SHARED_MODULES.join('|')})$`)
    build.onResolve({ filter }, ({ path }) => ({ path, namespace: 'app' }))
    build.onLoad({ filter, namespace: 'app' }, ({ path }) => ({
      contents: `module.exports = ${RUNTIME}.modules[${JSON.stringify(path)}]`,
    }))
  },
}

/** The real module is CommonJS to esbuild, which lets any name be imported from it. This one has only the names. */
const declareVisualizers: Esbuild.Plugin = {
  name: 'declare-visualizers',
  setup(build) {
    build.onLoad({ filter: new RegExp(`^${VISUALIZERS}$`), namespace: 'app' }, () => ({
      contents: `export let ${VISUALIZER_EXPORTS.join()}; export default {}`,
    }))
  },
}

function stayInside(root: string): Esbuild.Plugin {
  const nested = Symbol()
  // A CSS module's classes are named after its file, which two addons may name alike.
  const tag = createHash('sha256').update(root).digest('hex').slice(0, 6)

  async function isInside(path: string): Promise<boolean> {
    const route = relative(root, await realpath(path))
    return route.split(sep)[0] !== '..' && !isAbsolute(route)
  }

  return {
    name: 'stay-inside',
    setup(build) {
      build.onResolve({ filter: /./ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
        if (pluginData === nested || path.startsWith('data:') || (kind === 'url-token' && path.startsWith('#'))) return
        const found = await build.resolve(path, { kind, importer, resolveDir, pluginData: nested })
        // esbuild reports it, unless the import is in a `try` and so is optional.
        if (found.errors.length > 0) return
        if (found.external || !(await isInside(found.path))) {
          return refuse(`"${path}" is outside the addon's folder. Put a copy of it inside.`)
        }
        // The bare path, so that no package.json above the folder says what kind of module it is.
        return { path: found.path.replace(CSS_MODULE, `.${tag}.module.css`) }
      })

      build.onLoad({ filter: /./, namespace: 'file' }, async (file) => {
        const path = untagged(file.path)
        // An import with a variable in its path comes here without having been resolved above.
        if (!(await isInside(path))) return refuse(`"${relative(root, path)}" is outside the addon's folder.`)
        if (IMAGES.includes(extname(path)) && (await stat(path)).size > MAX_IMAGE_BYTES) {
          return refuse(`"${relative(root, path)}" is over ${MAX_IMAGE_BYTES / 1024 ** 2} MB. Use a smaller picture.`)
        }
        return path === file.path ? undefined : { contents: await readFile(path), loader: 'local-css' }
      })
    },
  }
}

function describe({ location, text }: Esbuild.Message, entry: string): string {
  if (!location) return `${entry}:1:1: ${text}`
  // esbuild counts bytes from 0, and editors characters from 1.
  const column = Buffer.from(location.lineText).subarray(0, location.column).toString().length + 1
  return `${untagged(location.file)}:${location.line}:${column}: ${text}`
}

function isBuildFailure(thrown: unknown): thrown is Esbuild.BuildFailure {
  return thrown instanceof Error && 'errors' in thrown && Array.isArray(thrown.errors)
}

function runBuild(root: string, entry: string, ...plugins: Esbuild.Plugin[]) {
  return withEsbuild(({ build }) =>
    build({
      absWorkingDir: root,
      entryPoints: [`./${entry}`],
      outfile: join(root, 'addon.js'),
      write: false,
      metafile: true,
      bundle: true,
      format: 'esm',
      jsx: 'automatic',
      // Given, so that none is looked for.
      tsconfigRaw: {},
      define: { 'process.env.NODE_ENV': '"production"' },
      loader: { '.js': 'jsx', ...Object.fromEntries(IMAGES.map((extension) => [extension, 'dataurl' as const])) },
      sourcemap: 'external',
      sourcesContent: false,
      // Keeps the first line free for the source map.
      banner: { js: ';' },
      logLevel: 'silent',
      plugins: [...plugins, shareWithApp, stayInside(root)],
    }),
  )
}

/**
 * A build of its own, since an addon with such an import loads, and fails only where it uses it. A name that
 * is read from `import * as` is let be, since that is how an addon asks whether this version has it.
 */
async function findUnknownImports(root: string, entry: string): Promise<string[]> {
  const messages = await runBuild(root, entry, declareVisualizers).then(
    () => [],
    (thrown) => (isBuildFailure(thrown) ? thrown.errors : []),
  )
  return messages.flatMap((message) => {
    const name = message.text.includes(`"app:${VISUALIZERS}"`) && /import "(.+?)"/.exec(message.text)?.[1]
    const text = `${VISUALIZERS} has no "${name}". It has ${VISUALIZER_EXPORTS.join(', ')}.`
    return name ? [describe({ ...message, text }, entry)] : []
  })
}

async function bundle(root: string, entry: string): Promise<CompiledRenderer> {
  const [{ outputFiles, metafile }, unknown] = await Promise.all([
    runBuild(root, entry),
    findUnknownImports(root, entry),
  ])
  // A CommonJS entry has a default export, whatever that holds.
  const exported = Object.values(metafile.outputs).flatMap(({ exports }) => exports)
  const registers = exported.includes('default') || exported.includes('slots')
  const warnings = [...(registers ? [] : [`${entry}:1:1: ${NO_ENTRY}`]), ...unknown].slice(0, MAX_ERRORS)
  const output = (name: string) => outputFiles.find(({ path }) => path === join(root, name))?.text
  const noteMap = `${RUNTIME}.noteSourceMap(import.meta.url, ${JSON.stringify(output('addon.js.map'))})`
  // A hashbang may only come first.
  return { script: noteMap + (output('addon.js') ?? '').replace(/^#!.*/, ';'), style: output('addon.css'), warnings }
}

/** Bundles an addon's window code. `entry` is relative to `folder`; each error is `file:line:column: message`. */
export async function compileRenderer(folder: string, entry: string): Promise<Result<CompiledRenderer, string[]>> {
  try {
    if (entry.endsWith('.css')) return fail([`${entry}:1:1: The entry must be a script, which may import this style.`])
    return ok(await bundle(await realpath(folder), entry))
  } catch (thrown) {
    if (!isBuildFailure(thrown)) return fail([`${entry}:1:1: It could not be compiled: ${messageOf(thrown)}`])
    return fail(thrown.errors.slice(0, MAX_ERRORS).map((error) => describe(error, entry)))
  }
}

/** Each is `file:line:column: message`. Nothing of the script is run. */
export function findSyntaxErrors(file: string, source: string): Promise<string[]> {
  const loader = /\.m?ts$/.test(file) ? 'ts' : 'js'
  return withEsbuild(({ transform }) => transform(source, { sourcefile: file, loader, logLevel: 'silent' })).then(
    () => [],
    (thrown) =>
      isBuildFailure(thrown) ? thrown.errors.slice(0, MAX_ERRORS).map((error) => describe(error, file)) : [],
  )
}
