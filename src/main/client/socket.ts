import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { mkdtemp, readFile, rm, rmdir } from 'node:fs/promises'
import { connect, createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { finished } from 'node:stream'
import { z } from 'zod'
import { fail, messageOf, type Result } from '#core/result.ts'
import { writeAtomically } from '../system/files/text-file.ts'
import { type OwnerRequest, ownerReply, ownerRequest } from './requests.ts'

// One request and one reply for each connection, a line of JSON each. The address and a token are in a file that
// only the user can read; the token matters on Windows, where any user can open a named pipe.

/** Far above the longest command line, and room for the report on an import of 100,000 conversations. */
const MAX_MESSAGE_CHARS = 64 * 1024 * 1024
/** A client sends its request as soon as it connects. */
const REQUEST_DEADLINE_MS = 10_000
/** A socket's path must fit in 104 bytes on macOS, and 108 on Linux. */
const MAX_SOCKET_PATH = 100

const card = z.object({ address: z.string(), token: z.string() })
const envelope = z.object({ token: z.string(), request: z.unknown() })

const cardFile = (data: string) => join(data, 'owner.json')

async function readCard(data: string): Promise<z.infer<typeof card> | undefined> {
  try {
    return card.parse(JSON.parse(await readFile(cardFile(data), 'utf8')))
  } catch {
    return undefined
  }
}

async function readMessage(socket: Socket): Promise<unknown> {
  let text = ''
  for await (const chunk of socket.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
    text += chunk
    if (String(chunk).endsWith('\n')) return JSON.parse(text)
    if (text.length > MAX_MESSAGE_CHARS) break
  }
  throw new Error('the message was cut short')
}

async function newAddress(data: string): Promise<string> {
  if (process.platform === 'win32') return `\\\\.\\pipe\\signalbox-${randomBytes(16).toString('hex')}`
  const usual = join(data, 'owner.sock')
  if (Buffer.byteLength(usual) <= MAX_SOCKET_PATH) return usual
  const fits = Buffer.byteLength(join(tmpdir(), 'signalbox-XXXXXX', 'owner.sock')) <= MAX_SOCKET_PATH
  const base = fits ? tmpdir() : '/tmp'
  return join(await mkdtemp(join(base, 'signalbox-')), 'owner.sock')
}

async function removeAddress(data: string, address: string): Promise<void> {
  if (!address.endsWith('owner.sock')) return
  await rm(address, { force: true })
  if (dirname(address) !== data) await rmdir(dirname(address)).catch(() => {})
}

function sameToken(a: string, b: string): boolean {
  return Buffer.byteLength(a) === Buffer.byteLength(b) && timingSafeEqual(Buffer.from(a), Buffer.from(b))
}

/**
 * Takes requests from other processes. Only the holder of the lock may call it. Gives the function that stops.
 * A request's signal aborts when its client goes away.
 */
export async function serveOwner(
  data: string,
  handle: (request: OwnerRequest, abandoned: AbortSignal) => Promise<Result<unknown>>,
): Promise<() => Promise<void>> {
  const previous = await readCard(data)
  if (previous) await removeAddress(data, previous.address)
  const address = await newAddress(data)
  await removeAddress(data, join(data, 'owner.sock'))
  const token = randomBytes(24).toString('hex')

  async function answer(socket: Socket): Promise<Result<unknown>> {
    socket.setTimeout(REQUEST_DEADLINE_MS, () => socket.destroy())
    const message = envelope.parse(await readMessage(socket))
    socket.setTimeout(0)
    if (!sameToken(message.token, token)) return fail('The request did not come from this user’s Signalbox.')
    const request = ownerRequest.safeParse(message.request)
    if (!request.success) return fail('The running Signalbox is another version. Quit it and try again.')
    const gone = new AbortController()
    // Only a socket that is being read notices its end.
    finished(socket.resume(), { writable: false }, () => gone.abort())
    return handle(request.data, gone.signal)
  }

  const server = createServer(async (socket) => {
    socket.on('error', () => socket.destroy())
    socket.end(`${JSON.stringify(await answer(socket).catch((error) => fail(messageOf(error))))}\n`)
  })

  async function stopListening(): Promise<void> {
    server.close()
    await removeAddress(data, address)
  }

  try {
    await once(server.listen(address), 'listening')
    await writeAtomically(cardFile(data), JSON.stringify({ address, token }))
  } catch (error) {
    await stopListening()
    throw error
  }
  return async () => {
    await stopListening()
    await rm(cardFile(data), { force: true })
  }
}

/** The owner's answer, or `undefined` if no owner is listening. The signal withdraws the request. */
export async function askOwner(
  data: string,
  request: OwnerRequest,
  signal?: AbortSignal,
): Promise<Result<unknown> | undefined> {
  const owner = await readCard(data)
  if (!owner) return undefined
  const socket = connect({ path: owner.address, signal })
  try {
    await once(socket, 'connect')
  } catch {
    return undefined
  }
  try {
    socket.write(`${JSON.stringify({ token: owner.token, request })}\n`)
    const reply = ownerReply.parse(await readMessage(socket))
    return reply.ok ? { ok: true, value: reply.value } : reply
  } catch (error) {
    return fail(`The running Signalbox did not answer (${messageOf(error)}). Try again.`)
  } finally {
    socket.destroy()
  }
}
