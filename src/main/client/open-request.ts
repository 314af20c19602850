import { hostOf } from '#core/hosts.ts'
import type { Mode } from '#core/policy/request.ts'
import { ok, type Result } from '#core/result.ts'
import type { Client } from './client.ts'
import { askForSession } from './find.ts'

/** What `signalbox [FOLDER]` asks the app to show. With nothing set, it is the session that was last viewed. */
export interface OpenRequest {
  session?: string
  /** Without addons. */
  safeMode?: boolean
  start?: { folder: string; agent: string; mode?: Mode; prompt?: string; trust?: boolean }
}

/** Starts the session that the request describes, if any. Gives the session to show. */
export async function sessionToShow(client: Client, request: OpenRequest): Promise<Result<string | undefined>> {
  if (hostOf(request.session) !== undefined) return ok(request.session)
  if (request.session !== undefined) {
    const found = await askForSession(client, request.session)
    return found.ok ? ok(found.value.id) : found
  }
  if (!request.start) return ok(undefined)
  const { trust, ...start } = request.start
  if (trust) {
    const trusted = await client.call('trustFolder', { folder: start.folder, agents: [start.agent] })
    if (!trusted.ok) return trusted
  }
  const created = await client.call('createSession', start)
  return created.ok ? ok(created.value.id) : created
}

/** Has the app that is already running meet the request. */
export async function handToApp(client: Client, request: OpenRequest): Promise<Result<void>> {
  const { safeMode } = request
  if (safeMode) {
    const switched = await client.call('setSafeMode', { on: true })
    if (!switched.ok) return switched
  }
  const session = await sessionToShow(client, request)
  return session.ok ? client.call('showWindow', { session: session.value, safeMode }) : session
}
