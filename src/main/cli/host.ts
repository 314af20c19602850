import { addAbortListener } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import type { AppState, Topic } from '#core/contract/contract.ts'
import { ok, type Result } from '#core/result.ts'
import type { Client } from '../client/client.ts'
import { connectOrStart } from '../client/detached.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import { interruption } from './interrupt.ts'
import { complain } from './output.ts'
import { target } from './target.ts'

/** A person reads the progress, so this much delay costs nothing, and one look serves a burst of changes. */
const GATHER_MS = 50

/** After Ctrl-C a host ends the work within seconds. One that has not by now is not waited for. */
const STOP_DEADLINE_MS = 30_000

/** A subcommand's connection to the host. */
export interface Connected {
  client: Client
  /** The user has asked the command to stop. */
  interrupted: AbortSignal
  /** Follows some work on the host. If the link to another machine is lost meanwhile, it follows on over a new one. */
  acrossDrops<T>(follow: (connected: Connected) => Promise<Result<T>>): Promise<Result<T>>
}

/** Says each problem of the host once, as it appears: a full disk, a broken settings file. */
function showProblems(client: Client): (app: AppState) => void {
  let shown: string[] = []
  function show({ problems }: AppState): void {
    for (const problem of problems) if (!shown.includes(problem)) complain(problem)
    shown = problems
  }
  client.on('app', show)
  return show
}

/** Runs a subcommand against the host, which it starts if there is none. Gives the work's exit code. */
export async function withHost(
  paths: Paths,
  bundle: Bundle,
  topics: Topic[],
  work: (connected: Connected) => Promise<number>,
): Promise<Result<number>> {
  const interrupted = interruption()
  const connected =
    (await target().connect?.()) ??
    (await connectOrStart(paths, bundle, {
      signal: interrupted,
      onWait: () => complain('Another Signalbox process is using your data. Waiting for it to finish…'),
    }))
  if (!connected.ok) return connected
  let client = connected.value
  addAbortListener(interrupted, () => setTimeout(() => client.close(), STOP_DEADLINE_MS).unref())

  async function subscribe(): Promise<void> {
    const show = showProblems(client)
    await client.call('subscribe', { topics: ['app', ...topics] })
    const app = await client.call('appState', {})
    if (app.ok) show(app.value)
  }

  async function acrossDrops<T>(follow: (connected: Connected) => Promise<Result<T>>): Promise<Result<T>> {
    const followed = await follow({ client, interrupted, acrossDrops })
    const { reconnect } = target()
    const isLost = !followed.ok && followed.code === 'disconnected'
    if (!isLost || !reconnect || interrupted.aborted) return followed
    const again = await reconnect(interrupted)
    if (!again.ok) return again
    client = again.value
    await subscribe()
    return acrossDrops(follow)
  }

  try {
    await subscribe()
    return ok(await work({ client, interrupted, acrossDrops }))
  } finally {
    // A detached host that has nothing left to do closes first, so that all is stored when the command returns.
    await client.call('leave', {})
    client.close()
  }
}

/** Calls `look` now and after each burst of events, until it gives a value. Gives nothing if the host goes away. */
export async function lookUntil<T>(client: Client, look: () => T | undefined): Promise<T | undefined> {
  let changed = Promise.withResolvers<void>()
  let isClosed = false
  const unsubscribe = client.onAny(() => changed.resolve())
  void client.closed.then(() => {
    isClosed = true
    changed.resolve()
  })
  let found = look()
  while (found === undefined && !isClosed) {
    await changed.promise
    await delay(GATHER_MS)
    changed = Promise.withResolvers()
    found = look()
  }
  unsubscribe()
  return found
}
