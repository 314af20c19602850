import { z } from 'zod'
import { type Form, type FormChoice, type FormField, type FormValue, formContent } from '#core/form.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { DriverContext } from './definition.ts'
import { anything, listOf, maybe, maybeNumber, maybeText } from './lenient.ts'

// An MCP server's question to the user. Each agent passes on MCP's own schema, and takes MCP's own answer.

/** Far more than a person would fill in. */
const MAX_FIELDS = 100

const titled = maybe(z.array(z.object({ const: z.string(), title: maybeText })))
const choiceList = z.object({
  enum: maybe(z.array(z.string())),
  enumNames: listOf(z.string()),
  oneOf: titled,
  anyOf: titled,
})

const property = choiceList.extend({
  type: maybeText,
  title: maybeText,
  description: maybeText,
  default: anything,
  format: maybeText,
  minLength: maybeNumber,
  maxLength: maybeNumber,
  minimum: maybeNumber,
  maximum: maybeNumber,
  minItems: maybeNumber,
  maxItems: maybeNumber,
  items: maybe(choiceList),
})

const formSchema = z.object({ properties: z.record(z.string(), property).nullish(), required: listOf(z.string()) })

export interface Elicitation {
  server: string | undefined
  message: string | undefined
  url: string | undefined
  schema: unknown
}

export type ElicitationReply =
  { action: 'accept'; content: Record<string, FormValue> } | { action: 'decline' | 'cancel' }

function choicesOf(list: z.infer<typeof choiceList> | undefined): FormChoice[] | undefined {
  const withTitles = (list?.oneOf ?? list?.anyOf)?.map((each) => ({
    value: each.const,
    label: each.title ?? each.const,
  }))
  return withTitles ?? list?.enum?.map((value, index) => ({ value, label: list.enumNames[index] ?? value }))
}

function fieldOf(name: string, schema: z.infer<typeof property>, required: boolean): FormField | undefined {
  const given = schema.default ?? ''
  const initial = typeof given === 'string' ? given : JSON.stringify(given)
  const common = { name, label: schema.title || name, description: schema.description, required, initial }
  const choices = choicesOf(schema.type === 'array' ? schema.items : schema)
  switch (schema.type) {
    case 'boolean':
      return { ...common, type: 'flag', initial: String(given === true) }
    case 'number':
    case 'integer':
      return { ...common, type: schema.type, min: schema.minimum, max: schema.maximum }
    case 'array':
      return choices && { ...common, type: 'choices', choices, min: schema.minItems, max: schema.maxItems }
    case 'string':
      if (choices) return { ...common, type: 'choice', choices }
      return { ...common, type: 'text', format: schema.format, min: schema.minLength, max: schema.maxLength }
    default:
      return undefined
  }
}

export function readForm({ server, message = '', url, schema }: Elicitation): Result<Form> {
  if (url !== undefined) {
    return /^https?:\/\//i.test(url) ? ok({ server, message, url, fields: [] }) : fail('its address is no web page')
  }
  const parsed = formSchema.safeParse(schema).data
  if (!parsed) return fail('its form could not be read')
  const properties = Object.entries(parsed.properties ?? {})
  if (properties.length > MAX_FIELDS) return fail(`its form has more than ${MAX_FIELDS} fields`)
  const fields: FormField[] = []
  for (const [name, each] of properties) {
    const field = fieldOf(name, each, parsed.required.includes(name))
    if (!field) return fail(`its field “${name}” is of a kind that Signalbox cannot show`)
    fields.push(field)
  }
  return ok({ server, message, fields })
}

/** Puts the question to the user. One that cannot be shown is declined, and the user is told. */
export async function elicit(
  context: DriverContext,
  elicitation: Elicitation,
  withdrawn: AbortSignal,
): Promise<ElicitationReply> {
  const { server } = elicitation
  const form = readForm(elicitation)
  if (!form.ok) {
    const who = server === undefined ? 'the agent' : `the MCP server “${server}”`
    context.emit({
      type: 'notice',
      level: 'warning',
      text: `A question from ${who} was declined, because ${form.error}.`,
    })
    return { action: 'decline' }
  }
  const request = { tool: server ?? 'form', subject: { kind: 'form', ...form.value } } as const
  const answer = await context.ask(request, withdrawn)
  if (answer.verdict !== 'allow') return { action: answer.verdict === 'deny' ? 'decline' : 'cancel' }
  const content = formContent(form.value.fields, answer.answers ?? {})
  return content.ok ? { action: 'accept', content: content.value } : { action: 'cancel' }
}
