import type { Duplex } from 'node:stream'
import type { z } from 'zod'
import { eventSchemas } from '#core/contract/replies/events.ts'
import type { Qualify } from '#core/contract/replies/parts.ts'
import { replySchemas } from '#core/contract/replies/replies.ts'
import { HOLD_EVENTS } from '#core/contract/stream.ts'
import { fail, type Reply } from '#core/result.ts'
import { head, oneLine } from '#core/text.ts'
import { appLog } from '../../system/diagnostics/app-log.ts'
import { openJsonRpc } from '../../system/json-rpc.ts'
import { type Client, linkLost, prepareClient } from '../client.ts'
import { request } from '../socket.ts'

/** Twice the longest line of an agent, for what JSON adds. A message is held whole in memory. */
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024
/** A failed hook or command can be quoted at length. */
const ERROR_CHARS = 20_000

/** What its sessions and batches may take together, as JSON. A client keeps the newest of each. */
const MAX_KEPT_CHARS = 256 * 1024 * 1024
/** Far more than can be on their way when a host is told to hold them. */
const MAX_EVENTS_WHILE_HELD = 10_000

type Schemas = ReadonlyMap<string, z.ZodType>

/** What one host may send. */
export interface Expectations {
  host: string
  replies: Schemas
  events: Schemas
}

export function expectationsOf(host: string, qualify: Qualify): Expectations {
  return {
    host,
    replies: new Map(Object.entries(replySchemas(qualify))),
    events: new Map(Object.entries(eventSchemas(qualify))),
  }
}

const placeOf = (error: z.ZodError) => oneLine(error.issues[0]?.path.join('.') || 'all of it', 100)

/** Gives the function that notes an event, and says whether what the client must keep is still within bounds. */
function createBudget(): (name: string, payload: unknown) => boolean {
  const sizes = new Map<string, number>()
  let total = 0
  return (name, payload) => {
    if (!['session', 'batch', 'dock'].includes(name)) return true
    const { id, workspace } = Object(payload)
    const key = `${name} ${id ?? workspace}`
    const size = JSON.stringify(payload).length
    total += size - (sizes.get(key) ?? 0)
    sizes.set(key, size)
    return total <= MAX_KEPT_CHARS
  }
}

/** A connection to a host on another machine. Nothing that it sends is passed on unless it fits the contract. */
export function clientOnStream(stream: Duplex, { host, replies, events }: Expectations): Client {
  const closed = new Promise<void>((resolve) => stream.once('close', () => resolve()))
  const { receive, clientOver } = prepareClient()
  const rpc = openJsonRpc(stream, MAX_MESSAGE_BYTES)
  const fitsBudget = createBudget()
  let eventsWhileHeld: number | undefined
  stream.once('end', () => stream.destroy())

  // It has no business asking anything of this machine.
  rpc.onRequest(() => void stream.destroy())
  rpc.onNotification((name, params) => {
    const parsed = events.get(name)?.safeParse(Object(params).payload)
    if (!parsed) return
    if (!parsed.success) return appLog.error(`${host} sent a malformed ${name} (${placeOf(parsed.error)})`)
    if (eventsWhileHeld !== undefined) eventsWhileHeld++
    const isFlood = (eventsWhileHeld ?? 0) > MAX_EVENTS_WHILE_HELD || !fitsBudget(name, parsed.data)
    if (isFlood) stream.destroy()
    else receive(name, parsed.data)
  })
  rpc.listen()

  async function call(name: string, input: unknown, signal?: AbortSignal): Promise<Reply<unknown>> {
    const reply = await request(rpc, name, input, signal, linkLost(host))
    if (!reply.ok) return fail(head(reply.error, ERROR_CHARS), reply.code)
    const parsed = replies.get(name)?.safeParse(reply.value)
    if (!parsed || parsed.success) return { ok: true, value: parsed?.data }
    return fail(`Refused: ${host} gave a malformed answer to ${name} (${placeOf(parsed.error)}).`, 'invalid')
  }

  async function hold(held: boolean): Promise<void> {
    eventsWhileHeld = held ? (eventsWhileHeld ?? 0) : undefined
    if (!stream.destroyed) await rpc.sendNotification(HOLD_EVENTS, { held }).catch(() => {})
  }

  return clientOver({
    call,
    holdEvents: (until) => void Promise.all([hold(true), until]).then(() => hold(false)),
    closed,
    close: () => stream.destroy(),
  })
}
