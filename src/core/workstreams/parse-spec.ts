import { parseDocument } from 'yaml'
import { type AdapterCapability, CAPABILITIES } from '../capabilities.ts'
import { fail, messageOf, ok, type Result } from '../result.ts'
import { oneLine } from '../text.ts'
import { SPEC_EXTENSION, type Spec } from './spec.ts'

const TITLE_CHARS = 100
/** YAML takes quadratic time over some mistakes. Real frontmatter is a few lines. */
const MAX_FRONTMATTER_CHARS = 20_000

const KEYS = ['requiredCapabilities', 'adapter', 'dependsOn', 'verify'] as const
type Key = (typeof KEYS)[number]
type Fields = Partial<Record<Key, string[]>>

/** `dependsOn`, `depends_on` and `Depends on` are one name. */
const bare = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '')

/** Three dashes are also a rule. What follows one is prose, unless it is blank or starts with a key. */
function isProse(lines: string[]): boolean {
  const opening = lines.find((line) => !/^\s*(#|$)/.test(line))
  if (opening === undefined) return lines.some((line) => line.trim() !== '')
  return !/^[\s{"']*[\p{L}\p{N}_ -]+["']?\s*:/u.test(opening)
}

/** Separates the frontmatter from the rest. The lines before it stay as blank ones, so that errors name true lines. */
export function splitFrontmatter(text: string): Result<{ yaml: string; body: string }> {
  const lines = text.replace(/^\uFEFF+/, '').split(/\r\n?|\n/)
  const first = lines.findIndex((line) => line.trim() !== '')
  const whole = ok({ yaml: '', body: lines.join('\n').trim() })
  if (lines[first]?.trim() !== '---') return whole
  const last = lines.findIndex((line, at) => at > first && ['---', '...'].includes(line.trimEnd()))
  const inside = lines.slice(first + 1, last < 0 ? undefined : last)
  if (isProse(inside)) return whole
  if (last < 0) return fail('Its frontmatter never ends. Add a line of three dashes after it.')
  const indented = inside.map((line) => line.replace(/^[\t\u00a0 ]+/, (indent) => indent.replace(/[^ ]/g, '  ')))
  const body = lines.slice(last + 1).join('\n')
  return ok({ yaml: '\n'.repeat(first + 1) + indented.join('\n'), body: body.trim() })
}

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
    return ok(typeof value === 'object' && value !== null ? Object.entries(value) : [])
  } catch (error) {
    const cause = messageOf(error).split('\n')[0]?.replace(/:$/, '')
    return fail(`Its frontmatter is not valid YAML: ${cause}. A value that holds “: ” needs quotes.`)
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
  if (text.includes('\0')) return fail('It is not a text file. Save it as UTF-8.')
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
  return ok({ spec, warnings })
}
