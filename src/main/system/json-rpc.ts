import type { Duplex } from 'node:stream'
import {
  createMessageConnection,
  type Message,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node'

/** More than a message's `Content-Length` line takes. */
const HEADER_BYTES = 64

/** Ends the stream when more than `maxBytes` have come without completing a message. */
function boundedReader(stream: Duplex, maxBytes: number): StreamMessageReader {
  let pending = 0
  stream.on('data', (chunk: Buffer) => {
    pending += chunk.length
    if (pending > maxBytes) stream.destroy()
  })
  async function decode(body: Uint8Array): Promise<Message> {
    pending = Math.max(0, pending - body.length - HEADER_BYTES)
    return JSON.parse(new TextDecoder().decode(body))
  }
  return new StreamMessageReader(stream, { contentTypeDecoder: { name: 'application/json', decode } })
}

/** JSON-RPC over a stream. When either side closes, the calls that still wait are rejected. */
export function openJsonRpc(stream: Duplex, maxMessageBytes?: number): MessageConnection {
  const reader = maxMessageBytes ? boundedReader(stream, maxMessageBytes) : new StreamMessageReader(stream)
  // Its timer for half a message would keep a process alive that is otherwise done.
  reader.partialMessageTimeout = 0
  const rpc = createMessageConnection(reader, new StreamMessageWriter(stream))
  rpc.onError(() => stream.destroy())
  rpc.onClose(() => rpc.dispose())
  return rpc
}
