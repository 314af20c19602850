import type { RunOptions } from '../definition.ts'
import type { Link } from './link.ts'
import { noting } from './notes.ts'
import { type Greeting, PROTOCOL_VERSION, readGreeting, readSession, type SessionReply } from './replies.ts'

/** Agents answer within seconds. One that `npx` is still fetching may not, and the next message tries again. */
export const GREETING_DEADLINE_MS = 30_000
/** Opening may start MCP servers and replay a long history. */
export const OPENING_DEADLINE_MS = 120_000

export interface Opened {
  id: string
  reply: SessionReply
  resumable: boolean
  takesImages: boolean
}

function resumeMethod({ agentCapabilities: can }: Greeting) {
  if (can?.loadSession) return 'session/load'
  return can?.sessionCapabilities?.resume && 'session/resume'
}

/** Greets the agent and opens a session. When that fails, the turn reader says why. */
export async function openSession(link: Link, { folder, resume, spentUsd }: RunOptions): Promise<Opened | undefined> {
  const clientCapabilities = {
    fs: { readTextFile: false, writeTextFile: false },
    terminal: false,
    elicitation: { form: {}, url: {} },
  }
  const greeted = await link.request(
    'initialize',
    { protocolVersion: PROTOCOL_VERSION, clientCapabilities },
    GREETING_DEADLINE_MS,
  )
  const greeting = greeted.ok ? readGreeting(greeted.value) : undefined
  if (greeting?.protocolVersion !== PROTOCOL_VERSION) return undefined

  const method = resumeMethod(greeting)
  const place = { cwd: folder, mcpServers: [] }
  const resuming = method && resume !== undefined
  const opened = resuming
    ? await link.request(method, { ...place, sessionId: resume, ...noting({ spentUsd }) }, OPENING_DEADLINE_MS)
    : await link.request('session/new', place, OPENING_DEADLINE_MS)
  if (!opened.ok) return undefined
  const reply = readSession(opened.value)
  const id = resuming ? resume : reply.sessionId
  const takesImages = greeting.agentCapabilities?.promptCapabilities?.image === true
  return id ? { id, reply, resumable: method !== undefined, takesImages } : undefined
}
