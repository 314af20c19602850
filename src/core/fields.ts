// The fields of files that people write by hand. Each says what is wrong with it in plain words.
import { z } from 'zod'
import { count } from './text.ts'

type Issue = z.core.$ZodRawIssue

const WANTED: Record<string, string> = {
  string: 'text in quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list in [ ]',
  object: 'an object in { }',
  record: 'an object in { }',
}

/** Never the text itself, which may be a secret. */
function kindOf(value: unknown): string {
  if (value === null || typeof value === 'boolean') return String(value)
  if (Array.isArray(value)) return 'a list'
  if (typeof value === 'object') return 'an object'
  return typeof value === 'number' ? 'a number' : 'text'
}

function wrongType(wanted: string, input: unknown): string {
  return input === undefined ? 'this field is missing. Add it' : `it must be ${wanted}, not ${kindOf(input)}`
}

function pastLimit(origin: string, bound: string, limit: number | bigint): string {
  if (origin === 'string') return `it must have ${bound} ${count(Number(limit), 'character')}`
  if (origin === 'array') return `it must have ${bound} ${count(Number(limit), 'entry', 'entries')}`
  return `it must be ${bound} ${limit}`
}

function explain(issue: Issue): string | undefined {
  switch (issue.code) {
    case 'invalid_type': {
      const wanted = WANTED[issue.expected] ?? issue.expected
      // A fraction and NaN are numbers too, so "not a number" would only confuse.
      const isWrongNumber = typeof issue.input === 'number' && (issue.expected === 'int' || issue.expected === 'number')
      return isWrongNumber ? `it must be ${wanted}` : wrongType(wanted, issue.input)
    }
    case 'invalid_value':
      return `it must be ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(issue.values.map(String))}`
    case 'too_small':
      if (issue.input === '') return 'it must not be empty'
      return pastLimit(issue.origin, issue.inclusive ? 'at least' : 'more than', issue.minimum)
    case 'too_big':
      return pastLimit(issue.origin, issue.inclusive ? 'at most' : 'less than', issue.maximum)
    default:
      return undefined
  }
}

/** Give it to a schema, and its checks explain themselves too. */
export const PLAINLY = { error: explain }

/** For a schema that takes more forms than its type tells. */
export const mustBe = (wanted: string) => ({ error: ({ input }: Issue) => wrongType(wanted, input) })

export const text = z.string(PLAINLY)
export const flag = z.boolean(PLAINLY)

/** People type "Dark" as readily as "dark". */
export function anyCaseEnum<const Values extends readonly [string, ...string[]]>(values: Values) {
  const lowered = (value: unknown) => (typeof value === 'string' ? value.trim().toLowerCase() : value)
  return z.preprocess(lowered, z.enum(values, PLAINLY))
}

/** A strict object whose keys may be written in any case, and where `null` means that a key is not set. */
export function anyCaseObject<Shape extends z.ZodRawShape>(shape: Shape) {
  const spellings = new Map(Object.keys(shape).map((key) => [key.toLowerCase(), key]))
  function respelled(value: unknown): unknown {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
    const set = Object.entries(value).filter(([, field]) => field !== null)
    return Object.fromEntries(set.map(([key, field]) => [spellings.get(key.toLowerCase()) ?? key, field]))
  }
  return z.preprocess(respelled, z.strictObject(shape, PLAINLY))
}
