import type { Reply } from '#core/result.ts'
import type { Host } from '../host/host.ts'
import { type Client, type Identity, prepareClient } from './client.ts'

export function connectInProcess(host: Pick<Host, 'connect'>, identity: Identity): Reply<Client> {
  const { receive, clientOver } = prepareClient()
  let held: Promise<void> | undefined

  function deliver(name: string, payload: unknown): Promise<void> | undefined {
    receive(name, payload)
    const until = held
    held = undefined
    return until
  }

  const connected = host.connect({ ...identity, deliver })
  if (!connected.ok) return connected
  const endpoint = connected.value
  const closed = Promise.withResolvers<void>()
  const client = clientOver({
    call: (name, input, signal = new AbortController().signal) => endpoint.call(name, input, signal),
    holdEvents(until) {
      held = until
    },
    closed: closed.promise,
    close() {
      endpoint.close()
      closed.resolve()
    },
  })
  return { ok: true, value: client }
}
