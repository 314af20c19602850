import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { fail, ok } from '#core/result.ts'
import type { Expectation, Reply } from './runner.ts'

/** The JSON in a text: its last fenced block, or all from the first brace to the last. */
function jsonIn(text: string): unknown {
  const fenced = [...text.matchAll(/^```\w*\r?\n(.*?)^```/gms)].at(-1)?.[1]
  const inFence = parseJson(fenced ?? '')
  return inFence === undefined ? parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)) : inFence
}

function answerIn({ structured, last, whole }: Reply): unknown {
  // A plain command says each line apart.
  return structured ?? jsonIn(last) ?? jsonIn(whole)
}

/** An answer of this shape. It is checked here even when the agent was given the schema, since not all enforce it. */
export function expecting<Data>(shape: z.ZodType<Data>): Expectation<Data> {
  const { $schema: _, ...schema } = z.toJSONSchema(shape)
  return {
    schema,
    read(reply) {
      const answer = answerIn(reply)
      if (answer === undefined) return fail('it holds no JSON.')
      const parsed = shape.safeParse(answer)
      return parsed.success ? ok(parsed.data) : fail(z.prettifyError(parsed.error))
    },
  }
}
