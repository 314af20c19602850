import { ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Client } from './client.ts'

/** A client's copy of its host's sessions. */
export interface SessionMirror {
  get(id: string): SessionView | undefined
  list(): SessionView[]
  onChange(listener: (session: SessionView) => void): () => void
  onRemove(listener: (id: string) => void): () => void
}

/** The connection must be subscribed to the topic `sessions`. */
export async function mirrorSessions(client: Client): Promise<Result<SessionMirror>> {
  const listed = await client.call('listSessions', {})
  if (!listed.ok) return listed
  const sessions = new Map(listed.value.map((session) => [session.id, session]))
  client.on('session', (session) => sessions.set(session.id, session))
  client.on('sessionRemoved', (id) => sessions.delete(id))
  return ok({
    get: (id) => sessions.get(id),
    list: () => [...sessions.values()],
    onChange: (listener) => client.on('session', listener),
    onRemove: (listener) => client.on('sessionRemoved', listener),
  })
}

/** Two mirrors that share no id, as one. */
export function joinMirrors(one: SessionMirror, other: SessionMirror): SessionMirror {
  function both(ends: (() => void)[]): () => void {
    return () => {
      for (const end of ends) end()
    }
  }
  return {
    get: (id) => one.get(id) ?? other.get(id),
    list: () => [...one.list(), ...other.list()],
    onChange: (listener) => both([one.onChange(listener), other.onChange(listener)]),
    onRemove: (listener) => both([one.onRemove(listener), other.onRemove(listener)]),
  }
}
