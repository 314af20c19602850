import { parseJson } from './json.ts'
import { fail, ok, type Result } from './result.ts'

/** What an MCP server asks of the user: some values, or a visit to a page. */
export interface Form {
  /** Who asks, if the agent says. */
  server?: string
  message: string
  fields: FormField[]
  /** A page at which the user goes on, such as a sign-in. */
  url?: string
}

export interface FormChoice {
  value: string
  label: string
}

interface Range {
  min?: number
  max?: number
}

export type FormField = { name: string; label: string; description?: string; required: boolean; initial: string } & (
  | ({ type: 'text'; format?: string } & Range)
  | ({ type: 'number' | 'integer' } & Range)
  | { type: 'flag' }
  | { type: 'choice'; choices: FormChoice[] }
  | ({ type: 'choices'; choices: FormChoice[] } & Range)
)

export type FormValue = string | number | boolean | string[]

/** By each field's name. A flag is `true` or `false`, several choices are a JSON list, and no answer is empty. */
export type FormAnswers = Record<string, string>

const FORMATS = new Map([
  ['email', { pattern: /^[^\s@]+@[^\s@]+$/, words: 'an email address' }],
  ['uri', { pattern: /^[a-z][a-z\d+.-]*:\S+$/i, words: 'an address such as https://example.com' }],
  ['date', { pattern: /^\d{4}-\d\d-\d\d$/, words: 'a date such as 2027-01-31' }],
  [
    'date-time',
    {
      pattern: /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/i,
      words: 'a time such as 2027-01-31T09:30:00Z',
    },
  ],
])

export function answerTo(field: FormField, answers: FormAnswers): string {
  return new Map(Object.entries(answers)).get(field.name) ?? field.initial
}

export function chosenIn(answer: string): string[] {
  const chosen = parseJson(answer)
  return Array.isArray(chosen) ? chosen.map(String) : []
}

function withinRange<Value>(value: Value, size: number, { min, max }: Range, unit = ''): Result<Value> {
  if (min !== undefined && size < min) return fail(`must be at least ${min}${unit}`)
  if (max !== undefined && size > max) return fail(`must be at most ${max}${unit}`)
  return ok(value)
}

function readValue(field: FormField, answer: string): Result<FormValue> {
  switch (field.type) {
    case 'text': {
      const format = FORMATS.get(field.format ?? '')
      if (!format) return withinRange(answer, [...answer].length, field, ' characters')
      return format.pattern.test(answer.trim()) ? ok(answer.trim()) : fail(`must be ${format.words}`)
    }
    case 'number':
    case 'integer': {
      const number = Number(answer)
      if (!Number.isFinite(number)) return fail('must be a number, such as 1500 or 2.5')
      if (field.type === 'integer' && !Number.isInteger(number)) return fail('must be a whole number')
      return withinRange(number, number, field)
    }
    case 'flag':
      return answer === 'true' || answer === 'false' ? ok(answer === 'true') : fail('must be yes or no')
    case 'choice':
      return field.choices.some(({ value }) => value === answer) ? ok(answer) : fail('must be one of its choices')
    case 'choices': {
      const chosen = chosenIn(answer)
      const areKnown = chosen.every((each) => field.choices.some(({ value }) => value === each))
      return areKnown ? withinRange(chosen, chosen.length, field, ' of its choices') : fail('must be among its choices')
    }
  }
}

/** What the server is sent, or a sentence about the first answer that does not fit. */
export function formContent(fields: FormField[], answers: FormAnswers): Result<Record<string, FormValue>> {
  const values: [string, FormValue][] = []
  for (const field of fields) {
    const answer = answerTo(field, answers)
    if (answer.trim() === '') {
      if (field.required) return fail(`“${field.label}” needs an answer.`)
      continue
    }
    const value = readValue(field, answer)
    if (!value.ok) return fail(`“${field.label}” ${value.error}.`)
    values.push([field.name, value.value])
  }
  return ok(Object.fromEntries(values))
}
