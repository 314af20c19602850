import { parseDocument } from 'yaml'
import { type AdapterCapability, CAPABILITIES } from '../capabilities.ts'
import { fail, messageOf, ok, type Result } from '../result.ts'
import { oneLine } from '../text.ts'
import { splitFrontmatter } from './frontmatter.ts'
import { SPEC_EXTENSION, type Spec } from './spec.ts'

const TITLE_CHARS = 100
/** YAML takes quadratic time over some mistakes. Real frontmatter is a few lines. */
const MAX_FRONTMATTER_CHARS = 20_000

const KEYS = ['requiredCapabilities', 'adapter', 'dependsOn', 'verify'] as const
type Key = (typeof KEYS)[number]
type Fields = Partial<Record<Key, string[]>>

/** `dependsOn`, `depends_on` and `Depends on` are one name. */
const bare = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '')

function readYaml(yaml: string): Result<[string, unknown][]> {
  if (yaml.length > MAX_FRONTMATTER_CHARS) return fail('Its frontmatter is too long. Move the prose below it.')
  try {
    // Every value is text: `dependsOn: 01` names a file, and `verify: true` a program.
    const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'silent' })
    const [error] = document.errors
    if (error) throw error
    // `verify: ! grep TODO` would lose its `!` to YAML, and mean the opposite.
    if (/^\s*(verify\s*:|-)\s+!/im.test(yaml)) return fail('A value starts with “!”. Put it in quotes.')
    const value: unknown = document.toJS()
    if (value && typeof value === 'string') return fail('Its frontmatter has no key. Put a space after each colon.')
    if (Array.isArray(value)) return fail('Its frontmatter is a list. Remove the dash before each key.')
    return ok(typeof value === 'object' && value !== null ? Object.entries(value) : [])
  } catch (error) {
    const cause = messageOf(error).split('\n')[0]?.replace(/:$/, '')
    const advice = /^[\w -]+=/m.test(yaml)
      ? 'Write a colon after a key, not “=”.'
      : 'A value that holds “: ” needs quotes.'
    return fail(`Its frontmatter is not valid YAML: ${cause}. ${advice}`)
  }
}

function readFields(entries: [string, unknown][]): Result<{ fields: Fields; strays: string[] }> {
  const fields: Fields = {}
  const strays: string[] = []
  for (const [name, value] of entries) {
    const key = KEYS.find((known) => bare(known) === bare(name))
    const values = [value ?? []].flat()
    if (!key) strays.push(name)
    else if (fields[key]) return fail(`${key} is set twice. Keep one.`)
    else if (!values.every((each) => typeof each === 'string')) return fail(`${key} takes text, or a list of texts.`)
    else fields[key] = values.map((each) => each.trim()).filter((each) => !/^(null|~|)$/i.test(each))
  }
  return ok({ fields, strays })
}

function readCapabilities(values: string[]): Result<AdapterCapability[]> {
  const find = (name: string) => CAPABILITIES.find((known) => bare(known) === bare(name))
  const names = values
    .flatMap((value) => value.split(/[,;]/))
    .flatMap((value) => (find(value) ? [value] : value.split(/\s+/).filter(Boolean)))
  const unknown = names.find((name) => !find(name))
  if (unknown !== undefined) return fail(`“${unknown}” is not a capability. Choose from ${CAPABILITIES.join(', ')}.`)
  return ok([...new Set(names.flatMap((name) => find(name) ?? []))])
}

/** To bash, `((` begins arithmetic. */
const bracketed = (command: string) => (command.startsWith('(') ? `( ${command} )` : `(${command})`)

/** One command that fails if any part does. Of several lines, a shell would report only the last. */
function readVerify(values: string[]): Result<string | undefined> {
  const commands = values.map((value) => value.replaceAll('\\\n', '').replaceAll('&&\n', '&& '))
  if (commands.some((command) => command.includes('\n')))
    return fail('verify has several lines, and only the last would count. Make them a list, or join them with &&.')
  return ok(commands.length > 1 ? commands.map(bracketed).join(' && ') : commands[0])
}

/** The first heading outside a code block, written with `#` or underlined. */
function firstHeading(body: string): string | undefined {
  const lines = body.split('\n').map((line) => line.trim())
  let fence: string | undefined
  for (const [at, line] of lines.entries()) {
    if (fence) fence = line.startsWith(fence) ? undefined : fence
    else if (/^(```|~~~)/.test(line)) fence = line.slice(0, 3)
    else if (/^#{1,6}\s+\S/.test(line)) return oneLine(line, 2 * TITLE_CHARS).replace(/^#+ | #+$/g, '')
    else if (line && /^(=+|-{2,})$/.test(lines[at + 1] ?? '')) return line
  }
  return undefined
}

/** Reads one spec. Its dependencies are as they were typed: `linkSpecs` finds what they name. */
export function parseSpec(file: string, text: string): Result<{ spec: Spec; warnings: string[] }> {
  const parts = splitFrontmatter(text)
  if (!parts.ok) return parts
  const entries = readYaml(parts.value.yaml)
  if (!entries.ok) return entries
  const read = readFields(entries.value)
  if (!read.ok) return read
  const { requiredCapabilities = [], adapter = [], dependsOn = [], verify = [] } = read.value.fields
  const capabilities = readCapabilities(requiredCapabilities)
  if (!capabilities.ok) return capabilities
  const check = readVerify(verify)
  if (!check.ok) return check
  if (adapter.length > 1) return fail('adapter takes one agent type.')
  const { body } = parts.value
  if (body === '') return fail('It is empty. Write what should be built, or remove the file.')

  const id = file.replace(SPEC_EXTENSION, '').normalize()
  const spec: Spec = {
    id,
    file,
    title: oneLine(firstHeading(body) ?? id, TITLE_CHARS),
    body,
    requiredCapabilities: capabilities.value,
    adapter: adapter[0],
    dependsOn,
    verify: check.value,
  }
  const warnings = read.value.strays.map((name) => `“${name}” has no effect. The keys are ${KEYS.join(', ')}.`)
  return ok({ spec, warnings: [...warnings, ...parts.value.warnings] })
}
