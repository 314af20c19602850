// The window as the last quit left it. The page draws that while main's code loads, which would otherwise come first.
import { readFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Boot, Snapshot } from '#core/contract/contract.ts'
import { ok, type Result } from '#core/result.ts'
import type { HandedView } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import manifest from '../../../package.json' with { type: 'json' }
import { lockDataFolder } from '../host/store/lock.ts'
import type { Store } from '../host/store/store.ts'
import { writeAtomically } from '../system/files/text-file.ts'
import type { Paths } from '../system/paths.ts'
import type { Answer } from './ipc.ts'

const fileIn = ({ data }: Paths) => join(data, 'profile', 'last-view.json')

/** What a process was doing is never read from disk. */
function atRest({ live, activity, handoff, ...session }: HandedView): SessionView {
  return { ...session, status: 'idle', approvals: [], queue: [] }
}

/** The view's composer is empty, so it cannot stand for a session with something unsent. */
async function hasNoDraft(store: Store, session: string): Promise<boolean> {
  await store.unlessStalled()
  const parts = await Promise.all([store.read('draft', session), store.read('draft', session, 'attached')])
  return parts.every((part) => part.ok && !part.value)
}

/** It keeps only the settings that a session's screen needs, since an agent's may hold keys. */
export async function saveLastView(paths: Paths, store: Store, { app, sessions, selected }: Snapshot): Promise<void> {
  if (selected === null || !(await hasNoDraft(store, selected))) return
  const { theme, screenReader, idleMinutes } = app.settings
  const view: Snapshot = {
    app: {
      ...app,
      settings: { theme, screenReader, idleMinutes, agents: {}, addons: {} },
      rules: [],
      addons: [],
      problems: [],
    },
    sessions: sessions.map(atRest),
    selected,
  }
  await writeAtomically(fileIn(paths), JSON.stringify({ version: manifest.version, view }))
}

/** Missing, damaged or another version's, it only makes the launch slower. */
function read(paths: Paths): Snapshot | undefined {
  try {
    const { version, view } = JSON.parse(readFileSync(fileIn(paths), 'utf8'))
    return version === manifest.version && view.app.settings && view.sessions.length > 0 ? view : undefined
  } catch {
    return undefined
  }
}

/** Comes with the lock on the data folder, since what is typed into the view could not be saved under another owner. */
export function takeLastView(paths: Paths): { view: Snapshot; release(): void } | undefined {
  const view = read(paths)
  const lock = view && lockDataFolder(paths.data)
  return view && lock?.ok && lock.value.held ? { view, release: lock.value.release } : undefined
}

/** For as long as the app runs, so that no crash leaves a view with sessions that have since been deleted. */
export const forgetLastView = (paths: Paths): Promise<void> => rm(fileIn(paths), { force: true })

/**
 * Gives the view to the page's first `boot`. The page boots again once it has `drawn` that, and whatever the user does
 * meanwhile waits until such a boot has succeeded.
 */
export function startWith(view: Snapshot, answer: Answer): { answer: Answer; drawn: Promise<void> } {
  const drawn = Promise.withResolvers<void>()
  const booted = Promise.withResolvers<void>()
  let isFirst = true
  return {
    drawn: drawn.promise,
    async answer(name, input) {
      if (name !== 'boot') return booted.promise.then(() => answer(name, input))
      if (isFirst) {
        isFirst = false
        return ok<Boot>({ state: 'remembered', ...view })
      }
      drawn.resolve()
      const reply = (await answer(name, input)) as Result<Boot>
      if (reply.ok && reply.value.state === 'ready') booted.resolve()
      return reply
    },
  }
}
