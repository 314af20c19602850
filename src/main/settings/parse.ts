import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import type { z } from 'zod'
import { builtInAdapters } from '#adapters/registry.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { type Settings, settings } from '#core/settings.ts'

export const DEFAULT_SETTINGS = settings.parse({})

export interface ParsedSettings {
  settings: Settings
  /** What has no effect: a typing mistake, or a newer release's setting. */
  warnings: string[]
}

function syntaxError(text: string, { error, offset }: ParseError): string {
  const line = text.slice(0, offset).split('\n').length
  const what = printParseErrorCode(error).replace(/(?<=.)[A-Z]/g, ' $&')
  return `line ${line}: ${what.toLowerCase()}`
}

/** Follows a path of keys that may be written in any case, and gives them as they are written. */
function follow(root: unknown, path: readonly PropertyKey[]): { keys: string[]; found: unknown } {
  const keys: string[] = []
  let found = root
  for (const [depth, key] of path.map(String).entries()) {
    const fields = new Map(Object.entries(found ?? {}))
    // An agent's type is the user's own word, so its case counts.
    const exact = fields.has(key) || (depth === 1 && path[0] === 'agents')
    const written = exact
      ? key
      : ([...fields.keys()].findLast((name) => name.toLowerCase() === key.toLowerCase()) ?? key)
    keys.push(written)
    found = fields.get(written)
  }
  return { keys, found }
}

/** The text with one value set, or removed by `undefined`. Comments and all else stay. */
export function editSettings(text: string, path: string[], value: unknown): string {
  const { keys, found } = follow(parse(text), path)
  if (value === undefined && found === undefined) return text
  return applyEdits(text, modify(text, keys, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }))
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const cause = issue.code === 'invalid_key' ? issue.issues[0] : issue
  return `${issue.path.join('.') || 'the file'}: ${cause?.message}`
}

function warningsFor({ agents }: Settings, unknown: string[]): string[] {
  const builtIn = builtInAdapters.map(({ id }) => id)
  const idle = Object.keys(agents).filter((type) => !agents[type]?.command && !builtIn.includes(type))
  return [
    ...(unknown.length > 0 ? [`These settings are unknown, and ignored: ${unknown.join(', ')}.`] : []),
    ...idle.map((type) => `The agent “${type}” needs a command, or the type of a built-in one: ${builtIn.join(', ')}.`),
  ]
}

/** Reads JSON with comments and trailing commas. The error names the line or the field. */
export function parseSettings(text: string): Result<ParsedSettings> {
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {}
  if (errors[0]) return fail(syntaxError(text, errors[0]))

  const unknown: string[] = []
  for (const issue of settings.safeParse(value).error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys') continue
    for (const key of issue.keys) {
      unknown.push([...issue.path, key].join('.'))
      Reflect.deleteProperty(Object(follow(value, issue.path).found), key)
    }
  }
  const parsed = settings.safeParse(value)
  if (!parsed.success) return fail(parsed.error.issues.map(describeIssue).join('; '))
  return ok({ settings: parsed.data, warnings: warningsFor(parsed.data, unknown) })
}
