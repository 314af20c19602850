import { z } from 'zod'
import type { ToAdapter } from '#core/addons/adapter-messages.ts'
import type { AdapterReport, StepRequest } from '#core/addons/public.ts'
import { subject } from '#core/contract/replies/sessions.ts'
import { parseJson } from '#core/json.ts'
import { createNormaliser } from '#core/parsers/normalise.ts'
import type { Driver, DriverContext, RunOptions } from '../definition.ts'
import { createEntryEvents } from '../entry-events.ts'

const name = z.string().min(1).max(1000)
const remark = z.string().optional()

const request: z.ZodType<StepRequest> = z.object({
  tool: name,
  toolCallId: name.optional(),
  subject,
  description: remark,
})

const report: z.ZodType<AdapterReport> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('identified'), nativeId: name }),
  z.object({ type: z.literal('models'), models: z.array(z.object({ id: name, name, description: remark })) }),
  z.object({ type: z.literal('model-in-use'), model: name }),
  z.object({ type: z.literal('commands'), commands: z.array(z.object({ name, description: remark })) }),
  z.object({ type: z.literal('context'), used: z.number().nonnegative(), size: z.number().positive() }),
])

/** An adapter may be plain JavaScript, which no compiler has checked. */
const message = z.discriminatedUnion('type', [
  z.object({ type: z.literal('show'), entries: z.unknown() }),
  z.object({ type: z.literal('ask'), id: z.number(), request: z.unknown().optional() }),
  z.object({ type: z.literal('withdraw'), id: z.number() }),
  z.object({ type: z.literal('report'), report: z.unknown().optional() }),
])

const faultOf = ({ issues: [first] }: z.ZodError) => `${first?.path.join('.') || 'it'}: ${first?.message}`

/** Speaks to the process that runs an addon's adapter. */
export function createDriver(context: DriverContext, { folder, mode, model, resume }: RunOptions): Driver {
  const normalise = createNormaliser()
  const events = createEntryEvents()
  const open = new Map<number, AbortController>()
  const send = (sent: ToAdapter) => context.write(JSON.stringify(sent))
  const warn = (text: string) => context.emit({ type: 'notice', level: 'warning', text })

  async function ask(id: number, asked: unknown): Promise<void> {
    const read = request.safeParse(asked)
    if (!read.success) {
      const reason = `The adapter’s request cannot be read, so it is denied (${faultOf(read.error)}).`
      warn(reason)
      return send({ type: 'answer', id, answer: { verdict: 'deny', reason } })
    }
    const withdrawn = new AbortController()
    open.set(id, withdrawn)
    const answer = await context.ask(read.data, withdrawn.signal)
    open.delete(id)
    send({ type: 'answer', id, answer })
  }

  function passOn(reported: unknown): void {
    const read = report.safeParse(reported)
    if (read.success) context.emit(read.data)
    else warn(`The adapter’s report cannot be read (${faultOf(read.error)}).`)
  }

  send({ type: 'start', folder, mode, model, resume })
  return {
    receive(line) {
      const { data } = message.safeParse(parseJson(line))
      if (data?.type === 'ask') void ask(data.id, data.request)
      else if (data?.type === 'withdraw') open.get(data.id)?.abort()
      else if (data?.type === 'report') passOn(data.report)
      else if (data) for (const event of normalise(data.entries).entries.flatMap(events.read)) context.emit(event)
    },
    prompt: (text, images = []) => send({ type: 'prompt', text, images }),
    interrupt: () => send({ type: 'interrupt' }),
    setMode: (chosen) => send({ type: 'set-mode', mode: chosen }),
    setModel: (chosen) => send({ type: 'set-model', model: chosen }),
    dispose() {
      for (const withdrawn of open.values()) withdrawn.abort()
    },
  }
}
