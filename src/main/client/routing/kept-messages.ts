import { readFile, rename, rm } from 'node:fs/promises'
import PQueue from 'p-queue'
import { z } from 'zod'
import type { InputOf } from '#core/contract/contract.ts'
import type { KeptMessage } from '#core/contract/hosts.ts'
import { withoutHost } from '#core/hosts.ts'
import { parseJson } from '#core/json.ts'
import { fail, messageOf, ok, type Reply, type Result } from '#core/result.ts'
import type { Prompt } from '#core/session/session.ts'
import { head } from '#core/text.ts'
import { appLog } from '../../system/diagnostics/app-log.ts'
import { writeAtomically } from '../../system/files/text-file.ts'
import type { Client } from '../client.ts'

/** A host that answers takes a message sooner, and then it is never shown as waiting. */
const PATIENCE_MS = 1000
const SHOWN_CHARS = 500

const storedMessage = z.object({
  id: z.string(),
  session: z.string(),
  text: z.string(),
  images: z.array(z.string()).optional(),
  /** It has been sent at least once, so the host may have it. */
  wasSent: z.boolean().optional(),
  refusal: z.string().optional(),
})
type Message = z.infer<typeof storedMessage>

/**
 * The messages for one host. Each is on this machine's disk before it is sent, and until the host has stored it. The
 * host knows a message by its id, so sending one again is harmless.
 */
export interface KeptMessages {
  list(): KeptMessage[]
  /** Gives the host's answer if that comes soon, and else succeeds: the message is kept. */
  send(message: InputOf<'sendPrompt'>): Promise<Result<void>>
  /** Sends what waits, oldest first. */
  flush(): void
  withdraw(id: string): Promise<Result<Prompt>>
  /** Resolves when all is on the disk. */
  saved(): Promise<void>
}

async function readMessages(file: string): Promise<Message[]> {
  const text = await readFile(file, 'utf8').catch(() => '[]')
  const parsed = z.array(storedMessage).safeParse(parseJson(text))
  if (parsed.success) return parsed.data
  appLog.error(`${file} is damaged, and was set aside`)
  await rename(file, `${file}.damaged`).catch(() => {})
  return []
}

export async function openKeptMessages(
  file: string,
  connection: () => Client | undefined,
  onChange: () => void,
): Promise<KeptMessages> {
  const messages = new Set(await readMessages(file))
  /** Those whose sender still waits to hear how it went. */
  const senders = new Map<Message, (reply: Result<void>) => void>()
  const writes = new PQueue({ concurrency: 1 })
  const sending = new PQueue({ concurrency: 1 })

  const write = () =>
    messages.size > 0 ? writeAtomically(file, JSON.stringify([...messages])) : rm(file, { force: true })
  const save = () => writes.add(write).catch((error) => appLog.error(`${file} could not be written`, error))

  function settle(message: Message, reply: Reply<void>): void {
    const sender = senders.get(message)
    // A sender who hears of the refusal puts the text back. Otherwise it stays here, where the user can take it.
    if (reply.ok || sender) messages.delete(message)
    else message.refusal = reply.error
    sender?.(reply)
    void save()
    onChange()
  }

  async function sendAll(): Promise<void> {
    for (const message of messages) {
      const client = connection()
      if (!client) return
      if (message.refusal !== undefined) continue
      if (!message.wasSent) {
        message.wasSent = true
        onChange()
        await save()
      }
      const { id, session, text, images } = message
      const reply = await client.call('sendPrompt', { id, session: withoutHost(session), text, images })
      if (!reply.ok && reply.code === 'disconnected') return
      settle(message, reply)
    }
  }

  const flush = () => void sending.add(sendAll)

  return {
    flush,
    saved: () => writes.onIdle(),

    list: () =>
      [...messages]
        .filter((message) => !senders.has(message))
        .map(({ id, session, text, images = [], refusal, wasSent = false }) => {
          const mayHaveArrived = wasSent && refusal === undefined
          return { id, session, text: head(text, SHOWN_CHARS), imageCount: images.length, mayHaveArrived, refusal }
        }),

    async send(input) {
      const isNext = connection() !== undefined && sending.pending === 0
      const message: Message = { ...input, wasSent: isNext }
      const { promise, resolve } = Promise.withResolvers<Result<void>>()
      messages.add(message)
      senders.set(message, resolve)
      try {
        await writes.add(write)
      } catch (error) {
        messages.delete(message)
        senders.delete(message)
        return fail(
          `The message could not be kept on this machine (${messageOf(error)}). Make room, and send it again.`,
        )
      }
      flush()
      const timer = setTimeout(resolve, connection() ? PATIENCE_MS : 0, ok())
      const outcome = await promise
      clearTimeout(timer)
      senders.delete(message)
      onChange()
      return outcome
    },

    async withdraw(id) {
      const message = [...messages].find((each) => each.id === id)
      if (!message) return fail('That message has been sent meanwhile.')
      if (message.wasSent && message.refusal === undefined) {
        return fail('That message was on its way, and may have arrived. It is sent once, when the host is back.')
      }
      messages.delete(message)
      await save()
      onChange()
      return ok({ id, text: message.text, images: message.images })
    },
  }
}
