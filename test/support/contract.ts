import { onTestFinished } from 'vitest'
import { connectInProcess } from '#main/client/in-process.ts'
import { connectBySocket } from '#main/client/socket.ts'
import { createApi } from '#main/host/api/api.ts'
import { listenForClients } from '#main/host/api/socket.ts'
import { CAN_HOST } from './far-machine.ts'
import { IS_FULL } from './full.ts'

/** The long way, through a gateway that another user runs. */
const FAR_ROUTES = { 'over ssh': 'ssh', 'through a command': 'command' }

export const ROUTES = ['in process', 'over the socket', ...(IS_FULL && CAN_HOST ? Object.keys(FAR_ROUTES) : [])]

/** Serves the contract for services that a test has started. Gives the function that connects a client. */
export async function serveContract(services, route = 'in process') {
  const api = createApi(services, { all: new Set() })
  if (route !== 'in process') onTestFinished((await listenForClients(services.paths.data, api)).close)
  onTestFinished(api.close)
  const connectFar =
    FAR_ROUTES[route] && (await (await import('./far-host.ts')).tunnelTo(services.paths.data, FAR_ROUTES[route]))

  return async function connect(identity = { kind: 'app' }) {
    const connectOutside = connectFar ?? ((who) => connectBySocket(services.paths.data, who))
    const { value: client } = route === 'in process' ? connectInProcess(api, identity) : await connectOutside(identity)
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
