import type { Duplex } from 'node:stream'
import {
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node'

/** JSON-RPC over a stream. When either side closes, the calls that still wait are rejected. */
export function openJsonRpc(stream: Duplex): MessageConnection {
  const reader = new StreamMessageReader(stream)
  // Its timer for half a message would keep a process alive that is otherwise done.
  reader.partialMessageTimeout = 0
  const rpc = createMessageConnection(reader, new StreamMessageWriter(stream))
  rpc.onError(() => stream.destroy())
  rpc.onClose(() => rpc.dispose())
  return rpc
}
