import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import type { z } from 'zod'
import { fail, ok, type Result } from '#core/result.ts'

/** The keys of these are the user's own words, so their case counts. */
const NAMED_BY_USER: readonly PropertyKey[] = ['agents', 'addons']

function syntaxError(text: string, { error, offset }: ParseError): string {
  const line = text.slice(0, offset).split(/\r\n?|\n/).length
  const what = printParseErrorCode(error).replace(/(?<=.)[A-Z]/g, ' $&')
  return `line ${line}: ${what.toLowerCase()}`
}

/** Follows a path of keys that may be written in any case, and gives them as they are written. */
export function follow(root: unknown, path: readonly PropertyKey[]): { keys: string[]; found: unknown } {
  const keys: string[] = []
  let found = root
  for (const [depth, key] of path.map(String).entries()) {
    const fields = new Map(Object.entries(found ?? {}))
    const exact = fields.has(key) || (depth === 1 && NAMED_BY_USER.some((name) => name === path[0]))
    const written = exact
      ? key
      : ([...fields.keys()].findLast((name) => name.toLowerCase() === key.toLowerCase()) ?? key)
    keys.push(written)
    found = fields.get(written)
  }
  return { keys, found }
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const cause = issue.code === 'invalid_key' ? issue.issues[0] : issue
  return `${issue.path.join('.') || 'the file'}: ${cause?.message}`
}

/** Reads JSON with comments and trailing commas. Unknown keys are set aside. The error names the line or the field. */
export function parseJsonc<T>(text: string, schema: z.ZodType<T>): Result<{ value: T; unknown: string[] }> {
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {}
  if (errors[0]) return fail(syntaxError(text, errors[0]))

  const unknown: string[] = []
  for (const issue of schema.safeParse(value).error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys') continue
    for (const key of issue.keys) {
      unknown.push([...issue.path, key].join('.'))
      Reflect.deleteProperty(Object(follow(value, issue.path).found), key)
    }
  }
  const parsed = schema.safeParse(value)
  return parsed.success ? ok({ value: parsed.data, unknown }) : fail(parsed.error.issues.map(describeIssue).join('; '))
}
