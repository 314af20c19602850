import type { HostEvents, HostOperation, InputOf, Keychain, ReplyOf } from '#core/contract/contract.ts'
import type { Reply } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'

export const HOST_GONE = 'Signalbox has closed. Run the same command to carry on.'

export const linkLost = (host: string): string => `The link to ${host} was lost. What runs there goes on.`

type HostEvent = { [Name in keyof HostEvents]: { name: Name; payload: HostEvents[Name] } }[keyof HostEvents]

/** Who is connecting. */
export interface Identity {
  kind: 'app' | 'subcommand'
  keychain?: Keychain
}

/** A connection to a host. It is the same whether the host is in this process or in another. */
export interface Client {
  /** Aborting asks the host to give up. The reply still comes, and says how far it got. */
  call<Name extends HostOperation>(
    name: Name,
    input: InputOf<Name>,
    signal?: AbortSignal,
  ): Promise<Reply<ReplyOf<Name>>>
  /** For a caller that passes on another's call. The host validates it. */
  forward(name: string, input: unknown): Promise<Reply<unknown>>
  /** Each of these gives the function that ends the subscription. */
  on<Name extends keyof HostEvents>(name: Name, listener: (payload: HostEvents[Name]) => void): () => void
  onAny(listener: (event: HostEvent) => void): () => void
  /** Takes no events until then. The host merges those that wait. Over a socket, replies wait too. */
  holdEvents(until: Promise<void>): void
  /** Resolves when either side has closed the connection. */
  closed: Promise<void>
  close(): void
}

/** What differs between the ways of reaching a host. */
export interface Transport {
  call(name: string, input: unknown, signal?: AbortSignal): Promise<Reply<unknown>>
  holdEvents(until: Promise<void>): void
  closed: Promise<void>
  close(): void
}

/** The transport hands each event to `receive`. */
export type Receive = (name: string, payload: unknown) => void

/** Gives the function that takes events, and the one that makes a client of their transport. */
export function prepareClient(): { receive: Receive; clientOver(transport: Transport): Client } {
  const events = createSignal<HostEvent>()
  // Both ends are of one version, so the contract's types hold for what the host sends.
  return {
    receive: (name, payload) => events.emit({ name, payload } as HostEvent),
    clientOver: ({ call, holdEvents, closed, close }) => ({
      call: call as Client['call'],
      forward: call,
      on: (wanted, listener) => events.subscribe(({ name, payload }) => name === wanted && listener(payload as never)),
      onAny: events.subscribe,
      holdEvents,
      closed,
      close,
    }),
  }
}
