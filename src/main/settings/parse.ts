import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import { fail, ok, type Result } from '#core/result.ts'
import { type Settings, settings } from '#core/settings.ts'

export const DEFAULT_SETTINGS = settings.parse({})

export interface ParsedSettings {
  settings: Settings
  /** Names that mean nothing to this release: a typing mistake, or a newer release's. */
  unknown: string[]
}

function syntaxError(text: string, { error, offset }: ParseError): string {
  const line = text.slice(0, offset).split('\n').length
  const what = printParseErrorCode(error).replace(/(?<=.)[A-Z]/g, ' $&')
  return `line ${line}: ${what.toLowerCase()}`
}

/** Follows a path of keys that may be written in any case. */
function objectAt(root: unknown, path: PropertyKey[]): object | undefined {
  const found = path.reduce<unknown>((value, key) => {
    const entries = Object.entries(value ?? {})
    return entries.findLast(([name]) => name.toLowerCase() === String(key).toLowerCase())?.[1]
  }, root)
  return typeof found === 'object' && found !== null ? found : undefined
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
      Reflect.deleteProperty(objectAt(value, issue.path) ?? {}, key)
    }
  }
  const parsed = settings.safeParse(value)
  if (parsed.success) return ok({ settings: parsed.data, unknown })
  return fail(parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'the file'}: ${message}`).join('; '))
}
