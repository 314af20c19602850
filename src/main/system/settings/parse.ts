import { applyEdits, modify, parse } from 'jsonc-parser'
import { ok, type Result } from '#core/result.ts'
import { type Settings, settings } from '#core/settings.ts'
import { follow, parseJsonc } from './jsonc.ts'

export const DEFAULT_SETTINGS = settings.parse({})

export interface ParsedSettings {
  settings: Settings
  /** What has no effect: a typing mistake, or a newer release's setting. */
  warnings: string[]
}

const withValue = (text: string, keys: string[], value: unknown) =>
  applyEdits(text, modify(text, keys, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }))

/** The text with one value set, or removed by `undefined`. Comments and all else stay. */
export function editSettings(text: string, path: string[], value: unknown): string {
  const root: unknown = parse(text)
  const { keys, found } = follow(root, path)
  if (value === undefined && found === undefined) return text
  // `null` stands for an object that is not set, and can take no key.
  const unset = keys.map((_, depth) => keys.slice(0, depth)).find((above) => follow(root, above).found === null)
  return withValue(unset ? withValue(text, unset, {}) : text, keys, value)
}

export function parseSettings(text: string): Result<ParsedSettings> {
  const parsed = parseJsonc(text, settings)
  if (!parsed.ok) return parsed
  const { value, unknown } = parsed.value
  const warnings = unknown.length > 0 ? [`These settings are unknown, and ignored: ${unknown.join(', ')}.`] : []
  return ok({ settings: value, warnings })
}
