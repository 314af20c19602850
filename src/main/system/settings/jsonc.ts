import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser'
import type { z } from 'zod'
import { fail, ok, type Result } from '#core/result.ts'

/** The keys of these are the user's own words, so their case counts. */
const NAMED_BY_USER: readonly PropertyKey[] = ['agents', 'addons']

function syntaxError(text: string, { error, offset }: ParseError): string {
  const line = text.slice(0, offset).split(/\r\n?|\n/).length
  const what = printParseErrorCode(error).replace(/(?<=.)[A-Z]/g, ' $&')
  return `line ${line}: ${what.toLowerCase()}`
}

/** Only the last of two such keys would count. */
function findRepeatedKey(text: string): string | undefined {
  const open: { lineOf: Map<string, number>; caseCounts: boolean }[] = []
  let repeated: string | undefined
  visit(text, {
    onObjectBegin(_offset, _length, _line, _column, pathOf) {
      const path = pathOf().map((key) => String(key).toLowerCase())
      const isNamedByUser = path.length === 1 && NAMED_BY_USER.some((name) => name === path[0])
      open.push({ lineOf: new Map(), caseCounts: isNamedByUser || path.at(-1) === 'env' })
    },
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line) {
      const object = open.at(-1)
      // Some people write comments as keys.
      if (!object || key === '//') return
      const name = object.caseCounts ? key : key.toLowerCase()
      const earlier = object.lineOf.get(name)
      if (earlier !== undefined) repeated ??= `line ${line + 1}: it has “${key}” twice, first on line ${earlier + 1}`
      object.lineOf.set(name, line)
    },
  })
  return repeated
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
  const repeated = findRepeatedKey(text)
  if (repeated) return fail(repeated)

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
