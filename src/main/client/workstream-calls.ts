import { isAbsolute } from 'node:path'
import { z } from 'zod'
import { userReply } from '#core/contract/contract.ts'
import { MODES } from '#core/policy/request.ts'
import { PLAN_STEPS } from '#core/workstreams/plan.ts'
import { MAX_AT_ONCE } from '#core/workstreams/view.ts'

const text = z.string()
const place = { folder: text.refine(isAbsolute), specs: text.optional() }
const call = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.strictObject({ name: z.literal(name), ...shape })

/** What `plan`, `run`, `status` and `cleanup` ask of the owner, be that the app or their own process. */
export const workstreamCall = z.discriminatedUnion('name', [
  call('hello', {}),
  call('findAgent', { agent: text }),
  call('untrustedFiles', { folder: place.folder, agents: z.array(text) }),
  call('trustFolder', { folder: place.folder, agents: z.array(text) }),
  call('inspect', { ...place, agent: text.optional() }),
  call('start', {
    ...place,
    agent: text,
    mode: z.enum(MODES),
    atOnce: z.int().min(1).max(MAX_AT_ONCE),
    review: z.boolean(),
  }),
  call('watchBatch', { batch: text, seen: text.optional() }),
  call('stop', { batch: text }),
  call('cleanup', place),
  call('plan', { ...place, agent: text, steps: z.array(z.enum(PLAN_STEPS)) }),
  call('watchPlan', { specsFolder: text, seen: text.optional() }),
  call('stopPlan', { specsFolder: text }),
  call('latestPlan', place),
  call('accept', { ...place, plan: z.array(z.object({ id: text, dependsOn: z.array(text) })) }),
  /** With no reply, nobody is there to give one. */
  call('answer', { session: text, approval: text, reply: userReply.optional() }),
])

export type CallName = z.infer<typeof workstreamCall>['name']
export type CallArguments = { [Call in z.infer<typeof workstreamCall> as Call['name']]: Omit<Call, 'name'> }
