import { createHash } from 'node:crypto'
import { lstat, readFile, readlink, realpath, stat } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { basename, dirname, join, posix, resolve } from 'node:path'
import type { z } from 'zod'
import { builtInAdapters } from '#adapters/registry.ts'
import {
  adapterPackage,
  idFrom,
  type ManifestAgent,
  manifest,
  PARSER_EXPORT,
  parserOfPackage,
} from '#core/addons/manifest.ts'
import { ADDON_DIR, type AddonContents, type Contribution, type ParserSource } from '#core/addons/resolve.ts'
import type { ParserFile } from '#core/parsers/sandboxed.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { TERMINAL } from '#core/session/session.ts'
import { isMissing, placeInside } from '../../../system/files/folder.ts'
import { decodeText } from '../../../system/files/text-file.ts'
import { parseJsonc } from '../../../system/settings/jsonc.ts'
import { anchorCommand } from './command.ts'

/** For a manifest or a parser. Parsers are meant to stay under 50 kB; this leaves room for a bundled library. */
const MAX_FILE_MB = 2

export const MANIFEST = 'addon.json'
const PACKAGE = 'package.json'

export const BUILT_IN_TYPES = [...builtInAdapters.map(({ id }) => id), TERMINAL]
/** Those of them that an addon may define all the same, each with its name. */
export const REPLACEABLE_TYPES = new Map(
  builtInAdapters.filter(({ replaceable }) => replaceable).map(({ id, name }) => [id, name]),
)

const hashOf = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16)
export const exists = (path: string) => lstat(path).then(Boolean, () => false)

/** A file's real place in the folder. */
async function findFile(folder: string, path: string): Promise<Result<{ place: string; size: number }>> {
  const place = await placeInside(folder, path.replace(ADDON_DIR, '.'))
  if (place === undefined) return fail(`${path} leads outside the addon`)
  try {
    const stats = await stat(join(folder, place))
    return stats.isFile() ? ok({ place, size: stats.size }) : fail(`${path} is not a file`)
  } catch (error) {
    return fail(isMissing(error) ? `${path} is not in the addon` : messageOf(error))
  }
}

async function readText(folder: string, path: string): Promise<Result<string>> {
  const file = await findFile(folder, path)
  if (!file.ok) return file
  if (file.value.size > MAX_FILE_MB * 2 ** 20) return fail(`${path} is larger than ${MAX_FILE_MB} MB`)
  return readFile(join(folder, file.value.place)).then(
    (bytes) => {
      const text = decodeText(bytes)
      return text.ok ? text : fail(`${path}: ${text.error}`)
    },
    (error) => fail(messageOf(error)),
  )
}

async function readJson<T>(folder: string, path: string, schema: z.ZodType<T>) {
  const text = await readText(folder, path)
  if (!text.ok) return fail(`${text.error}.`)
  const parsed = parseJsonc(text.value, schema)
  return parsed.ok ? parsed : fail(`${path}: ${parsed.error}.`)
}

async function readParser(folder: string, path: string): Promise<Result<ParserSource>> {
  const text = await readText(folder, path)
  const file = posix.normalize(path.replace(ADDON_DIR, '.'))
  return text.ok ? ok({ file, source: text.value, version: hashOf(text.value) }) : text
}

async function readAgent(
  folder: string,
  { uiParser, ...agent }: ManifestAgent,
  index: number,
): Promise<Result<Contribution>> {
  const field = `${MANIFEST}: agents.${index}`
  if (agent.command && BUILT_IN_TYPES.includes(agent.type) && !REPLACEABLE_TYPES.has(agent.type)) {
    return fail(`${field}.type: “${agent.type}” is built in. Choose another type, or give only a uiParser.`)
  }
  const command = agent.command ? await anchorCommand(folder, agent.command) : ok(undefined)
  if (!command.ok) return fail(`${field}.command: ${command.error}.`)
  const parser = uiParser ? await readParser(folder, uiParser) : ok(undefined)
  if (!parser.ok) return fail(`${field}.uiParser: ${parser.error}.`)
  const file = agent.adapter ? await findFile(folder, agent.adapter) : ok(undefined)
  if (!file.ok) return fail(`${field}.adapter: ${file.error}.`)
  const adapter = file.value && `${ADDON_DIR}/${file.value.place}`
  return ok({ ...agent, field, command: command.value, parser: parser.value, adapter })
}

async function readManifest(folder: string): Promise<Partial<AddonContents>> {
  const read = await readJson(folder, MANIFEST, manifest)
  if (!read.ok) return { errors: [read.error] }
  const { id, name = id, version, renderer, agents } = read.value.value
  const entry = renderer ? await findFile(folder, renderer) : ok(undefined)
  const entries = await Promise.all(agents.map((agent, index) => readAgent(folder, agent, index)))
  return {
    ...{ id, name, version, identified: true },
    trusted: renderer !== undefined,
    renderer: entry.ok ? entry.value?.place : undefined,
    contributions: entries.flatMap((each) => (each.ok ? [each.value] : [])),
    errors: [
      ...(entry.ok ? [] : [`${MANIFEST}: renderer: ${entry.error}.`]),
      ...entries.flatMap((each) => (each.ok ? [] : [each.error])),
    ],
    warnings: read.value.unknown.map((field) => `${MANIFEST}: ${field}: this field is unknown, and ignored.`),
  }
}

/** Only the parser is read. The package's other code is for its own server. */
async function readPackage(folder: string): Promise<Partial<AddonContents>> {
  const read = await readJson(folder, PACKAGE, adapterPackage)
  if (!read.ok) return { errors: [read.error] }
  const { name, version } = read.value.value
  const path = parserOfPackage(read.value.value)
  if (!path.ok) return { errors: [`${PACKAGE}: ${path.error}.`] }
  const known = { id: idFrom(name), name, version, identified: true }
  const parser = await readParser(folder, path.value)
  return parser.ok
    ? { ...known, packaged: parser.value }
    : { ...known, errors: [`${PACKAGE}: ${PARSER_EXPORT}: ${parser.error}.`] }
}

async function readFolder(folder: string): Promise<Partial<AddonContents>> {
  const real = await realpath(folder)
  if (await exists(join(real, MANIFEST))) return readManifest(real)
  if (await exists(join(real, PACKAGE))) return readPackage(real)
  return { errors: [`There is no ${MANIFEST} in ${real}.`] }
}

async function linkTarget(folder: string): Promise<string | undefined> {
  const target = await readlink(folder).catch(() => undefined)
  return target && realpath(folder).catch(() => resolve(dirname(folder), target))
}

/** Reads an addon, short of compiling it. It runs nothing, and never throws. */
export async function readAddon(folder: string): Promise<AddonContents> {
  const entry = basename(folder)
  const blank = { identified: false, trusted: false, errors: [], warnings: [], contributions: [] }
  const found = await readFolder(folder).catch((error) => ({
    errors: [isMissing(error) ? `${folder} leads to a folder that is gone.` : `${messageOf(error)}.`],
  }))
  return { folder, linkedTo: await linkTarget(folder), entry, id: entry, name: entry, ...blank, ...found }
}

async function withWindowCode(addon: AddonContents): Promise<AddonContents> {
  const { renderer, folder } = addon
  if (!renderer) return addon
  const compiled = await Promise.all([import('./compile.ts'), realpath(folder)])
    .then(([{ compileRenderer }, real]) => compileRenderer(real, renderer))
    .catch((error) => fail([`${renderer} could not be compiled: ${messageOf(error)}`]))
  if (!compiled.ok) return { ...addon, errors: [...addon.errors, ...compiled.error] }
  const { warnings, ...code } = compiled.value
  return { ...addon, warnings: [...addon.warnings, ...warnings], code: { ...code, hash: hashOf(JSON.stringify(code)) } }
}

export const parsersOf = ({ contributions, packaged }: AddonContents): ParserSource[] =>
  [...contributions.map(({ parser }) => parser), packaged].filter((parser) => parser !== undefined)

async function adaptersOf({ folder, contributions }: AddonContents): Promise<ParserFile[]> {
  const files = contributions.flatMap(({ adapter }) => adapter?.replace(`${ADDON_DIR}/`, '') ?? [])
  const read = (file: string) => readFile(join(folder, file), 'utf8').catch(() => '')
  return Promise.all(files.map(async (file) => ({ file, source: await read(file) })))
}

async function checkSyntax({ file, source }: ParserFile): Promise<string[]> {
  const { findSyntaxErrors } = await import('./compile.ts')
  return findSyntaxErrors(file, source)
}

/** A host that was uploaded to another machine has none. It serves no window code either. */
function hasCompiler(): boolean {
  try {
    return Boolean(createRequire(import.meta.url).resolve('esbuild'))
  } catch {
    return false
  }
}

/** Adds what takes the compiler. A parser's syntax errors are warnings, since its agent works without it. */
export async function compileAddon(addon: AddonContents): Promise<AddonContents> {
  if (!hasCompiler()) return addon
  const checks = [...parsersOf(addon), ...(await adaptersOf(addon))].map(checkSyntax)
  const [compiled, ...syntaxErrors] = await Promise.all([withWindowCode(addon), ...checks])
  return { ...compiled, warnings: [...compiled.warnings, ...new Set(syntaxErrors.flat())] }
}
