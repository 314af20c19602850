import { atom, getDefaultStore } from 'jotai'
import type { HostSnapshot } from '#core/contract/hosts.ts'
import { hostOf } from '#core/hosts.ts'
import type { SessionView } from '#core/session/session.ts'
import { showError } from '../ui/toast.tsx'
import {
  bootedAppAtom,
  leaveSessionAtom,
  screenAtom,
  shownSessionAtom,
  startupAtom,
  visibleSessionsAtom,
} from './app.ts'
import { bridge } from './bridge.ts'
import { followDocks } from './docks.ts'
import { hostsAtom } from './hosts.ts'
import { followPullRequests } from './pull-requests.ts'
import { newestFirst, putSessionAtom, removeSessionAtom, sessionsAtom } from './sessions.ts'
import { followTranscripts } from './transcript-updates.ts'
import { followWorkstreams } from './workstreams.ts'

/** How often to ask whether the process that has the data folder is done. */
const WAIT_MS = 500

const store = getDefaultStore()

/** The current session comes first, since the desktop takes that for the one in sight. */
const watchedAtom = atom((get) => {
  const shown = get(shownSessionAtom)
  return shown === null ? [] : [...new Set([shown, ...get(visibleSessionsAtom)])]
})

function show(session: string | null): void {
  store.set(screenAtom, session === null ? { name: 'start' } : { name: 'session', id: session })
}

function takeSnapshot({ host, sessions }: HostSnapshot): void {
  const before = store.get(sessionsAtom)
  const others = [...before.values()].filter(({ id }) => hostOf(id) !== host)
  const now = new Map([...others, ...sessions].map((session) => [session.id, session]))
  for (const id of before.keys()) if (!now.has(id)) store.set(leaveSessionAtom, id)
  store.set(sessionsAtom, now)
}

export async function boot(): Promise<void> {
  const booted = await bridge.boot({})
  if (!booted.ok) return store.set(startupAtom, { state: 'failed', message: booted.error })
  if (booted.value.state === 'waiting') {
    setTimeout(boot, WAIT_MS)
    return store.set(startupAtom, booted.value)
  }
  const { app, sessionsJson, hosts, refusal } = booted.value
  const sessions: SessionView[] = JSON.parse(sessionsJson)
  // The map keeps this order, so sorting its sessions again after each change takes one pass.
  sessions.sort(newestFirst)
  store.set(hostsAtom, hosts)
  store.set(bootedAppAtom, app)
  store.set(sessionsAtom, new Map(sessions.map((session) => [session.id, session])))
  show(booted.value.show)
  store.set(startupAtom, { state: 'ready' })
  if (refusal) showError(refusal)
}

/** Keeps the atoms in step with main for as long as the page is open. */
export function connect(): void {
  bridge.on('app', (app) => store.set(bootedAppAtom, app))
  bridge.on('session', (session) => store.set(putSessionAtom, session))
  bridge.on('sessionRemoved', (id) => {
    store.set(leaveSessionAtom, id)
    store.set(removeSessionAtom, id)
  })
  bridge.on('hosts', (hosts) => store.set(hostsAtom, hosts))
  bridge.on('hostSnapshot', takeSnapshot)
  bridge.on('show', show)
  followTranscripts()
  followWorkstreams()
  followDocks()
  followPullRequests()
  // Here and not in an effect: main must be watching before the session's first page is read.
  store.sub(watchedAtom, () => void bridge.watch({ sessions: store.get(watchedAtom) }))
  void boot()
}
