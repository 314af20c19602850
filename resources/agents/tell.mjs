import { once } from 'node:events'
import { connect } from 'node:net'
import { createInterface } from 'node:readline'

/** Sends one line to the driver of an ACP agent, and gives its answer. */
export async function tell(method, params) {
  const address = process.env.SIGNALBOX_HOOK_ADDRESS
  // In a sandbox it is a port.
  const socket = /^\d+$/.test(address) ? connect(Number(address), '127.0.0.1') : connect(address)
  const lines = createInterface({ input: socket })
  socket.on('end', () => lines.emit('error', new Error('Signalbox did not answer.')))
  socket.write(`${JSON.stringify({ jsonrpc: '2.0', method: `_signalbox/${method}`, params })}\n`)
  try {
    const [line] = await once(lines, 'line')
    return JSON.parse(line).result
  } finally {
    socket.removeAllListeners('end').destroy()
  }
}
