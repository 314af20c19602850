import { z } from 'zod'
import type { Evidence, Suggestion } from '../policy/evidence.ts'
import type { Grant } from '../policy/rules.ts'
import { id, label, path, takes } from './operation.ts'

const grant: z.ZodType<Grant, Grant> = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('command'),
    prefix: z.array(z.string().max(100_000)).min(1).max(200),
    wide: z.literal(true).optional(),
  }),
  z.strictObject({ kind: z.literal('edit') }),
  z.strictObject({ kind: z.literal('web'), site: label.min(1).nullable() }),
  z.strictObject({ kind: z.literal('tool'), tool: label.min(1) }),
  z.strictObject({ kind: z.literal('path'), path, access: z.enum(['read', 'write']) }),
])

export const ruleOperations = {
  /** Keeps a rule for a folder, as "Always allow" in a session there would. It can take the place of another. */
  addRule: takes({ folder: path, grant, replacing: id.optional() }).gives(),
  /** The rules that would have saved most questions, in one project or in any. */
  suggestRules: takes({ project: path.optional() }).gives<Suggestion[]>(),
  weighRule: takes({ folder: path, grant, replacing: id.optional() }).gives<Evidence>(),
  removeRule: takes({ rule: id }).gives(),
}
