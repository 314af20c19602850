import { app } from 'electron'
import type { AppState } from '#core/contract/contract.ts'
import { ok, type Reply, type Result } from '#core/result.ts'
import type { Client, Identity } from '../client/client.ts'
import { connectInProcess } from '../client/in-process.ts'
import { handToApp, type OpenRequest } from '../client/open-request.ts'
import { joinMirrors, mirrorSessions, type SessionMirror } from '../client/sessions.ts'
import { openHost } from '../host/host.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import { keychain } from './keychain.ts'
import { followOtherHosts, type OtherHosts } from './other-hosts.ts'

const IDENTITY: Identity = { kind: 'app', keychain }

/** The desktop's hold on its host, which is in this process unless a subcommand got there first. */
export interface HostLink {
  /** The desktop's own connection. */
  client: Client
  appState(): AppState
  /** Those of every host. */
  sessions: SessionMirror
  others: OtherHosts
  /** Another connection, for a window. */
  connect(): Promise<Reply<Client>>
  /** Ends all work, and the host with it. */
  close(): Promise<void>
}

export type Reached =
  | { type: 'linked'; link: HostLink }
  /** A host is starting or closing, or the data folder is with a release that takes no clients. */
  | { type: 'busy' }
  /** Another copy of the app shows the windows, and has been given this launch's request. */
  | { type: 'handed-over'; outcome: Result<void> }

interface Route extends Pick<HostLink, 'connect' | 'close'> {
  paths: Paths
  bundle: Bundle
}

async function linkThrough(client: Client, route: Route): Promise<Result<HostLink>> {
  await client.call('subscribe', { topics: ['app', 'sessions'] })
  const sessions = await mirrorSessions(client)
  if (!sessions.ok) return sessions
  const first = await client.call('appState', {})
  if (!first.ok) return first
  let appState = first.value
  client.on('app', (next) => {
    appState = next
  })
  const others = followOtherHosts(client, appState.settings, route.paths, route.bundle)

  async function close(): Promise<void> {
    await Promise.all([others.close(), route.close()])
  }

  const all = joinMirrors(sessions.value, others.sessions)
  return ok({ connect: route.connect, close, client, others, appState: () => appState, sessions: all })
}

async function attach(client: Client, route: Route, request: OpenRequest): Promise<Result<Reached>> {
  const attached = await client.call('attachDesktop', {})
  if (!attached.ok) return attached
  if (!attached.value) return ok({ type: 'handed-over', outcome: await handToApp(client, request) })
  if (request.safeMode) await client.call('setSafeMode', { on: true })
  const link = await linkThrough(client, route)
  return link.ok ? ok({ type: 'linked', link: link.value }) : link
}

async function reachOther(paths: Paths, bundle: Bundle, request: OpenRequest): Promise<Result<Reached>> {
  const { connectBySocket } = await import('../client/socket.ts')
  const connect = () => connectBySocket(paths.data, IDENTITY)
  const connected = await connect()
  if (!connected.ok) return connected.code === 'disconnected' ? ok({ type: 'busy' }) : connected
  const client = connected.value

  async function close(): Promise<void> {
    await client.call('shutDown', {})
  }

  const reached = await attach(client, { connect, close, paths, bundle }, request)
  if (!reached.ok) client.close()
  return reached
}

/** Becomes the host if the data folder is free, and otherwise connects to the one that has it. */
export async function reachHost(paths: Paths, bundle: Bundle, request: OpenRequest): Promise<Result<Reached>> {
  // Chromium sets variables until it is ready, and a worker thread that reads one meanwhile can crash in glibc.
  await app.whenReady()
  const opened = await openHost(paths, bundle, { safeMode: request.safeMode })
  if (!opened.ok) return opened
  const host = opened.value
  if (!host) return reachOther(paths, bundle, request)

  const connect = async () => connectInProcess(host, IDENTITY)
  const connected = await connect()
  if (!connected.ok) return connected
  return attach(connected.value, { connect, close: host.close, paths, bundle }, request)
}
