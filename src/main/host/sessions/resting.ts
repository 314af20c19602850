// An agent's process takes hundreds of megabytes, and Signalbox some more beside it. So when many agents rest, those
// that have rested longest are ended before their idle time is up. Each starts again while its next message is typed.
import type { SessionView } from '#core/session/session.ts'
import type { SettingsFile } from '../../system/settings/settings-file.ts'
import { listProcesses, type ProcessInfo } from '../processes/process-list.ts'
import { selectTree } from '../processes/process-tree.ts'
import type { ConversationSession } from './session.ts'
import type { Sessions } from './sessions.ts'

/** About as many sessions as one person goes back and forth between. */
export const KEPT_UP = 6
/** A script or a queue sends its next message sooner than this. */
const MIN_REST_MS = 20_000

export interface Resting {
  /** Its process is gone, and would not be if fewer agents rested. */
  isPutAway(session: string): boolean
  /** The user is writing to this session. */
  expectPrompt(session: string): void
  close(): void
}

interface RestingNeeds {
  sessions: Sessions
  settings: Pick<SettingsFile, 'current'>
}

/** Whether a step has left a process running, such as a server or a browser. Where that cannot be told, it may have. */
function mayHaveLeftWork(listing: ProcessInfo[], session: string, workingSince: number | undefined): boolean {
  if (workingSince === undefined) return false
  const marked = listing.map((info) => ({ ...info, marked: info.agentSession === session }))
  const tree = selectTree(marked, undefined, new Set())
  return tree.length === 0 || tree.some(({ started }) => started >= workingSince)
}

export function watchResting({ sessions, settings }: RestingNeeds, minRestMs = MIN_REST_MS): Resting {
  /** When each began to rest, the earliest first. */
  const restingSince = new Map<string, number>()
  /** Each has the timer for the end of its idle time. */
  const putAway = new Map<string, NodeJS.Timeout>()
  let nextLook: NodeJS.Timeout | undefined

  function conversation(id: string): ConversationSession | undefined {
    const found = sessions.get(id)
    return found.ok && found.value.kind === 'conversation' ? found.value : undefined
  }

  function forgetPutAway(id: string): boolean {
    clearTimeout(putAway.get(id))
    return putAway.delete(id)
  }

  function endIdleTime(id: string): void {
    forgetPutAway(id)
    conversation(id)?.publish()
  }

  async function look(): Promise<void> {
    const listing = await listProcesses('').catch(() => [])
    for (const [id, since] of [...restingSince].slice(0, -KEPT_UP)) {
      const session = conversation(id)
      const idle = session?.idleProcess()
      const restedMs = performance.now() - since
      if (!session || !idle || restedMs < minRestMs || mayHaveLeftWork(listing, id, idle.workingSince)) continue
      if (await idle.hasTemporaryFiles()) continue
      // It may have been given work meanwhile.
      if (restingSince.get(id) !== since || !session.idleProcess()) continue
      const leftMs = settings.current().idleMinutes * 60_000 - restedMs
      restingSince.delete(id)
      putAway.set(id, setTimeout(endIdleTime, leftMs, id).unref())
      session.rest()
    }
    nextLook = undefined
    lookLater()
  }

  function lookLater(): void {
    if (restingSince.size > KEPT_UP) nextLook ??= setTimeout(look, minRestMs / 2).unref()
  }

  function follow({ id, status, archived }: SessionView): void {
    if (status !== 'idle' || archived) forgetPutAway(id)
    if (status !== 'idle' || !conversation(id)?.idleProcess()) restingSince.delete(id)
    else if (!restingSince.has(id)) restingSince.set(id, performance.now())
    lookLater()
  }

  const subscriptions = [
    sessions.onChange(follow),
    sessions.onRemove((id) => restingSince.delete(id) || forgetPutAway(id)),
  ]

  return {
    isPutAway: (id) => putAway.has(id),

    expectPrompt(id) {
      if (restingSince.delete(id)) restingSince.set(id, performance.now())
      else if (forgetPutAway(id)) conversation(id)?.warmUp()
    },

    close() {
      for (const unsubscribe of subscriptions) unsubscribe()
      for (const id of [...putAway.keys()]) forgetPutAway(id)
      restingSince.clear()
      clearTimeout(nextLook)
    },
  }
}
