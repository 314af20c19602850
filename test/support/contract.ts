import { onTestFinished } from 'vitest'
import { connectInProcess } from '#main/client/in-process.ts'
import { connectBySocket } from '#main/client/socket.ts'
import { createApi } from '#main/host/api/api.ts'
import { listenForClients } from '#main/host/api/socket.ts'

export const ROUTES = ['in process', 'over the socket']

/** Serves the contract for services that a test has started. Gives the function that connects a client. */
export async function serveContract(services, route = 'in process') {
  const api = createApi(services, { all: new Set() })
  if (route !== 'in process') onTestFinished((await listenForClients(services.paths.data, api)).close)
  onTestFinished(api.close)

  return async function connect(identity = { kind: 'app' }) {
    const { value: client } =
      route === 'in process' ? connectInProcess(api, identity) : await connectBySocket(services.paths.data, identity)
    onTestFinished(client.close)
    const events = []
    client.onAny((event) => events.push(event))
    return {
      ...client,
      heard: (wanted) => events.filter(({ name }) => name === wanted).map(({ payload }) => payload),
      /** Gives the value of a call that has to succeed. */
      async must(name, input = {}) {
        const reply = await client.call(name, input)
        if (!reply.ok) throw new Error(reply.error)
        return reply.value
      },
    }
  }
}
