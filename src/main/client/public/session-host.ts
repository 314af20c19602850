import { resolve } from 'node:path'
import type { DriverEvent } from '#adapters/definition.ts'
import type { HostedSession, SessionHost } from '#adapters/runs/host.ts'
import { ok } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import type { Client } from '../client.ts'

function hostedSession({ call }: Client, session: string): HostedSession {
  const events = createSignal<DriverEvent>()
  return {
    id: session,
    onEvent: events.subscribe,
    stop: () => void call('stop', { session }),
    close: () => call('closeRun', { session }).then(() => {}),

    async run(text) {
      for (let prompt: string | undefined = text; ; prompt = undefined) {
        const next = await call('advanceRun', { session, prompt })
        if (!next.ok) return { outcome: 'failed', message: next.error }
        for (const event of next.value.events) events.emit(event)
        if (next.value.end) return next.value.end
      }
    },
  }
}

/** Opens an adapter's sessions in the host at the other end of a connection. */
export function sessionHostOver(client: Client): SessionHost {
  return {
    async open({ env = {}, outputSchema, ...request }) {
      const variables = Object.entries(env).map(([name, value]) => [name, value ?? null])
      const opened = await client.call('openRun', {
        ...request,
        // The host has another working folder than its client.
        folder: request.folder.startsWith('~') ? request.folder : resolve(request.folder),
        outputSchema: outputSchema && { ...outputSchema },
        env: Object.fromEntries(variables),
      })
      return opened.ok ? ok(hostedSession(client, opened.value)) : opened
    },
  }
}
