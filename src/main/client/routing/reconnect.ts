import { setTimeout as delay } from 'node:timers/promises'
import type { Activity } from '#core/contract/contract.ts'
import type { HostStatus } from '#core/contract/hosts.ts'
import type { CredentialPrompt } from '#core/forge/pull-request.ts'
import { messageOf, type Result } from '#core/result.ts'
import type { HostSettings } from '#core/settings.ts'
import type { Environment } from '../../host/processes/environment.ts'
import { createCredentials } from '../../host/projects/forge/credentials.ts'
import type { Bundle } from '../../system/bundle.ts'
import type { Client } from '../client.ts'
import { type Pauses, pauseAfter, USUAL_PAUSES } from '../remote/back-off.ts'
import type { Expectations } from '../remote/remote-client.ts'
import { lasting, passing, type Trouble } from '../remote/trouble.ts'
import { openTunnel, type Tunnel } from '../remote/tunnel.ts'

interface Timing extends Pauses {
  /** How often a host of another build is asked whether it is idle. */
  upgradeLookMs: number
  silenceMs?: number
}

const USUAL_TIMING: Timing = { ...USUAL_PAUSES, upgradeLookMs: 15_000 }
/** A connection that ends sooner counts as a failure, so that a host which crashes at once is not started in a loop. */
const STEADY_MS = 10_000
/** A tunnel that ends closes its streams first, and then says why. */
const EXPLANATION_MS = 1000

/** What all hosts are reached with. */
export interface Means {
  bundle: Bundle
  environment(): Promise<Environment>
  timing?: Partial<Timing>
}

interface Listeners {
  /** Has a new connection catch up. The host counts as connected only after that. */
  catchUp(client: Client): Promise<Result<void>>
  onStatus(status: HostStatus): void
  onPrompts(prompts: CredentialPrompt[]): void
}

/** Keeps a tunnel and one connection up, for as long as it is open. */
export interface Reconnector {
  /** Both are missing unless the host is connected. */
  client(): Client | undefined
  tunnel(): Tunnel | undefined
  /** Ends the pause before the next attempt. */
  tryNow(options?: { installNode?: boolean }): void
  /** Answers a question of ssh. To decline one gives up the attempt. */
  answer(prompt: string, text: string | null): Result<void>
  close(): Promise<void>
}

/** The app that asks has a connection, and one more for each of its windows. */
const isInUse = ({ apps, ...work }: Activity, own: number) =>
  apps > own || Object.values(work).some((amount) => amount > 0)

export function keepConnected(
  settings: HostSettings,
  expectations: Expectations,
  { bundle, environment, ...means }: Means,
  { catchUp, onStatus, onPrompts }: Listeners,
): Reconnector {
  const timing = { ...USUAL_TIMING, ...means.timing }
  const credentials = createCredentials(bundle.script('askpass'))
  const closing = new AbortController()
  let declined = new AbortController()
  let woken = Promise.withResolvers<void>()
  let tunnel: Tunnel | undefined
  let client: Client | undefined
  let installNode = false
  let failures = 0

  async function ensureTunnel(): Promise<Result<Tunnel, Trouble>> {
    if (tunnel) return { ok: true, value: tunnel }
    declined = new AbortController()
    const opened = await openTunnel(settings, {
      bundle,
      credentials,
      installNode,
      onPrompts,
      env: await environment(),
      signal: AbortSignal.any([closing.signal, declined.signal]),
      silenceMs: timing.silenceMs,
      onProgress: (progress) => onStatus({ state: 'connecting', progress }),
    })
    installNode = false
    if (!opened.ok) return declined.signal.aborted ? { ok: false, error: lasting('You did not sign in.') } : opened
    tunnel = opened.value
    if (closing.signal.aborted) tunnel.close()
    void tunnel.closed.then(() => {
      tunnel = undefined
    })
    return opened
  }

  /** Lets go of the connection once the host's work has ended and its other clients have left. The gateway then replaces the host. */
  async function leaveWhenIdle(own: Client): Promise<void> {
    let wasBusy = false
    while (client === own) {
      const activity = await own.call('activity', {})
      const isBusy = activity.ok && isInUse(activity.value, tunnel?.connections() ?? 0)
      if (wasBusy && !isBusy) return own.close()
      wasBusy = isBusy
      await delay(timing.upgradeLookMs, undefined, { ref: false })
    }
  }

  /** Resolves when the connection has ended, or could not be made. */
  async function attempt(): Promise<Trouble> {
    const opened = await ensureTunnel()
    if (!opened.ok) return opened.error
    const explained = (otherwise: string) =>
      Promise.race([opened.value.closed, delay(EXPLANATION_MS, passing(otherwise))])
    const connected = await opened.value.connect('app', expectations)
    if (!connected.ok) return explained(connected.error)
    const { client: own, version, isOutdated } = connected.value
    const caughtUp = await catchUp(own)
    if (!caughtUp.ok) {
      own.close()
      return explained(caughtUp.error)
    }

    client = own
    const since = Date.now()
    onStatus({ state: 'connected', version, isOutdated })
    if (isOutdated) void leaveWhenIdle(own)
    await own.closed
    client = undefined
    if (Date.now() - since > STEADY_MS) failures = 0
    if (!closing.signal.aborted) onStatus({ state: 'unreachable', ...passing('The link was lost.') })
    return explained('Signalbox has ended there, and is being started again.')
  }

  async function run(): Promise<void> {
    while (!closing.signal.aborted) {
      const trouble = await attempt().catch((error) => passing(messageOf(error)))
      if (closing.signal.aborted) return
      woken = Promise.withResolvers()
      onStatus({ state: 'unreachable', ...trouble })
      const pause = pauseAfter(failures++, timing)
      const timer = trouble.retries ? setTimeout(woken.resolve, pause) : undefined
      await woken.promise
      clearTimeout(timer)
    }
  }
  const running = run()

  return {
    client: () => client,
    tunnel: () => client && tunnel,

    tryNow(options) {
      if (client) return
      installNode ||= options?.installNode === true
      failures = 0
      onStatus({ state: 'connecting' })
      woken.resolve()
    },

    answer(prompt, text) {
      const answered = credentials.answer(prompt, text)
      if (answered.ok && text === null) declined.abort()
      return answered
    },

    async close() {
      closing.abort()
      woken.resolve()
      tunnel?.close()
      await running
    },
  }
}
