import { setTimeout as delay } from 'node:timers/promises'
import { deadlineSignal } from '#adapters/deadline.ts'
import { OUTDATED } from '#core/host-status.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { type Client, linkLost } from '../../client/client.ts'
import { pauseAfter } from '../../client/remote/back-off.ts'
import { expectationsOf } from '../../client/remote/remote-client.ts'
import type { Tunnel } from '../../client/remote/tunnel.ts'
import type { Bundle } from '../../system/bundle.ts'
import { tell } from '../terminal.ts'
import { type NamedHost, reach } from './reach.ts'

/** Of being awake. A script must not wait for ever on a machine that is gone. */
const GIVE_UP_MS = 10 * 60_000
/** A link that drops sooner than this has not ended the trouble. */
const STEADY_MS = 30_000

/** A subcommand's way to another host. */
export interface Link {
  connect(): Promise<Result<Client>>
  reconnect(signal: AbortSignal): Promise<Result<Client>>
  close(): void
}

export function createLink(host: NamedHost, bundle: Bundle, first: Tunnel): Link {
  const { name } = host
  let tunnel = first
  let trouble: { deadline: AbortSignal; tries: number } | undefined
  let connectedAt = 0

  async function connect(): Promise<Result<Client>> {
    const connected = await tunnel.connect(
      'subcommand',
      expectationsOf(name, (own) => own),
    )
    if (!connected.ok) return connected
    connectedAt = performance.now()
    if (connected.value.isOutdated) tell(`${name}: ${OUTDATED}`)
    return ok(connected.value.client)
  }

  async function reconnect(interrupted: AbortSignal): Promise<Result<Client>> {
    tell(`${linkLost(name)} Trying again…`)
    let problem = ''
    if (!trouble || performance.now() - connectedAt > STEADY_MS)
      trouble = { deadline: deadlineSignal(GIVE_UP_MS), tries: 0 }
    const signal = AbortSignal.any([interrupted, trouble.deadline])
    while (!signal.aborted) {
      tunnel.close()
      await delay(pauseAfter(trouble.tries++), undefined, { signal }).catch(() => {})
      if (signal.aborted) break
      const opened = await reach(host, bundle, { signal })
      if (opened.ok) tunnel = opened.value
      else if (!opened.error.retries) return fail(`${linkLost(name)} ${opened.error.problem}`)
      const connected = opened.ok ? await connect() : fail(opened.error.problem)
      if (connected.ok) return connected
      problem = connected.error
    }
    return fail(`${linkLost(name)} ${problem}`.trim())
  }

  return { connect, reconnect, close: () => tunnel.close() }
}
