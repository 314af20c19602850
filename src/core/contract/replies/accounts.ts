import { z } from 'zod'
import type { AccountInfo, SignIn } from '../../accounts/account.ts'
import type { Meter } from '../../accounts/limits.ts'
import { COST_KINDS, type UsageRow } from '../../usage/usage.ts'
import { fields, flag, maybe, name, number, type Qualify, texts, time } from './parts.ts'
import { usage } from './transcript.ts'

export const account = fields<AccountInfo>({
  name,
  agent: name,
  folder: name,
  shares: flag,
  keepsOwn: texts,
  signIn: fields<SignIn>({ state: z.enum(['signed-in', 'signed-out', 'unknown']), detail: maybe.text }).optional(),
})

export const meter = fields<Meter>({
  agent: name,
  account: maybe.name,
  window: name,
  usedPercent: number,
  resetsAt: maybe.time,
  reportedAt: time,
})

export const usageRowSchema = (qualify: Qualify): z.ZodType<UsageRow> =>
  fields<UsageRow>({
    ...usage,
    day: name,
    project: z.object({ folder: name.transform(qualify), name }),
    agent: name,
    model: maybe.name,
    account: maybe.name,
    cost: z.enum(COST_KINDS),
  })
