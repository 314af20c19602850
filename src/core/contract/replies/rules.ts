import { z } from 'zod'
import type { Evidence } from '../../policy/evidence.ts'
import type { Grant } from '../../policy/rules.ts'
import type { Refusal } from '../../sandbox/refusal.ts'
import { every, fields, list, name, number, text, texts } from './parts.ts'

export const grant = every<Grant>()(
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('command'), prefix: texts, wide: z.literal(true).optional() }),
    z.object({ kind: z.literal('edit') }),
    z.object({ kind: z.literal('web'), site: text.nullable() }),
    z.object({ kind: z.literal('tool'), tool: text }),
    z.object({ kind: z.literal('path'), path: name, access: z.enum(['read', 'write']) }),
  ]),
)

export const refusal = fields<Refusal>({
  kind: z.enum(['read', 'write', 'connect']),
  target: name,
  grant: grant.optional(),
})

const examples = z.object({ first: list(z.object({ text: name, times: number })), others: number })
export const evidence = fields<Evidence>({ saved: number, passed: examples, denied: examples })
