// All that a script may import, as `signalbox/client`. It runs on the user's own Node, and not on Electron's.
import { mkdir } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import type { Adapter } from '#adapters/adapter.ts'
import type { Credentials } from '#adapters/definition.ts'
import { adapterOver, builtInAdapters } from '#adapters/registry.ts'
import type { SessionHost } from '#adapters/runs/host.ts'
import type { Reply } from '#core/result.ts'
import { pathsFor } from '../../system/paths.ts'
import type { Client } from '../client.ts'
import { SERVE_FLAG } from '../serve-flag.ts'
import { connectBySocket } from '../socket.ts'
import { startDetachedHost } from '../start-host.ts'
import { sessionHostOver } from './session-host.ts'

export type {
  Adapter,
  AdapterCapability,
  AdapterConfig,
  AgentRunner,
  AgentRunOptions,
  AgentRunResult,
  ExecutionRunnerOptions,
  PlanningAgentOptions,
} from '#adapters/adapter.ts'
export { createAdapter, loadAdapterConfig, validateCapabilities } from '#adapters/registry.ts'
export type { HostEvents, HostOperation, InputOf, ReplyOf } from '#core/contract/contract.ts'
export type { SessionView } from '#core/session/session.ts'
export type { BatchView } from '#core/workstreams/view.ts'
export type { Reply }

/** A host that is closing keeps its data folder for a moment, so a new one may take a few tries. */
const STARTS = 10
const RETRY_MS = 500

/** The package's own command, as seen from `out/client`. */
const LAUNCHER = '../../bin/signalbox.js'

/** A connection to this machine's Signalbox. It keeps the script alive until it is closed. */
export interface Signalbox extends Pick<Client, 'call' | 'on' | 'closed' | 'close'> {
  /** Any agent type: a built-in one, or one of the settings or of an addon. Rejects if there is no such type. */
  adapter(type: string, credentials?: Credentials): Promise<Adapter>
  /** For `createAdapter`. */
  host: SessionHost
}

/** Gives the value of a reply. It throws the error of one that failed, with the `code` as its cause. */
export function must<Value>(reply: Reply<Value>): Value {
  if (!reply.ok) throw new Error(reply.error, { cause: reply.code })
  return reply.value
}

async function reach(): Promise<Client> {
  const paths = pathsFor()
  await mkdir(paths.data, { recursive: true, mode: 0o700 })
  for (let starts = 0; ; starts++) {
    const connected = await connectBySocket(paths.data, { kind: 'subcommand' })
    if (connected.ok || connected.code !== 'disconnected' || starts === STARTS) return must(connected)
    if (starts > 0) await delay(RETRY_MS)
    const launcher = fileURLToPath(new URL(LAUNCHER, import.meta.url))
    const started = await startDetachedHost(paths, process.execPath, [launcher, SERVE_FLAG])
    if (!started.ok) throw new Error(started.error)
  }
}

/** Connects to the running app, or else starts a host with no window. Rejects if that is of another release. */
export async function connect(): Promise<Signalbox> {
  const client = await reach()
  const { call, on, closed, close } = client
  const host = sessionHostOver(client)

  async function adapter(type: string, credentials: Credentials = {}): Promise<Adapter> {
    const agent = must(await call('describeAgent', { agent: type }))
    return adapterOver(builtInAdapters.find(({ id }) => id === agent.id) ?? agent, host, credentials)
  }
  return { call, on, closed, close, host, adapter }
}
