import type { Socket } from 'node:net'
import { createLineSplitter } from './line-splitter.ts'

/** Above what any system allows for arguments and environment together. */
const MAX_MESSAGE_BYTES = 32 * 1024 * 1024

/** Where the relay connects, and what it says first. They are in its environment, which other users cannot read. */
export const ADDRESS_VARIABLE = 'SIGNALBOX_RELAY_ADDRESS'
export const TOKEN_VARIABLE = 'SIGNALBOX_RELAY_TOKEN'

/** A connection each: a Windows pipe cannot be half closed, and a stop must not queue behind unread input. */
export const CHANNELS = ['control', 'stdin', 'stdout', 'stderr'] as const
export type Channel = (typeof CHANNELS)[number]
export type Channels = Record<Channel, Socket>

export interface Launch {
  file: string
  args: string[]
  cwd: string
  env: Record<string, string>
  /** Where to get the plan of the sandbox, for a program that is to be confined. */
  sandbox?: string
}

export type HostMessage =
  | { type: 'launch'; launch: Launch }
  | { type: 'stop' }
  /** Whether the output is on a screen. It is, until this says otherwise. */
  | { type: 'watched'; is: boolean }

export type RelayMessage =
  | { type: 'started'; pid: number; startedAt: number }
  | { type: 'failed'; code: string | undefined; message: string }
  /** The whole tree is gone. Its last output may still be on the way. */
  | { type: 'ended'; code: number }

/** The first bytes on a connection; of the same length for every channel. */
export function greeting(token: string, channel: Channel): string {
  return `${token}${CHANNELS.indexOf(channel)}`
}

export function send(control: Socket, message: HostMessage | RelayMessage): void {
  if (control.writable) control.write(`${JSON.stringify(message)}\n`)
}

export function receive<Message extends HostMessage | RelayMessage>(
  control: Socket,
  onMessage: (message: Message) => void,
): void {
  const splitter = createLineSplitter(MAX_MESSAGE_BYTES, {
    onLines(lines) {
      for (const { text } of lines) onMessage(JSON.parse(text))
    },
    onOverflow: () => control.destroy(),
  })
  control.on('data', splitter.push).resume()
}
