import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import type { HookChannel } from '#adapters/definition.ts'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { createSocketAddress, removeSocketAddress } from '../../system/socket-address.ts'
import { createLineSplitter } from './line-splitter.ts'

/** Gives the line that answers a hook's line. `withdrawn` is aborted if the hook's process ends first. */
export type AnswerHook = (line: string, withdrawn: AbortSignal) => Promise<string>

export interface HookListener {
  channel: HookChannel
  /** Stops listening, and hangs up on every hook that still waits. */
  close(): Promise<void>
}

/** Listens for the hook that an agent runs before each step. A hook can only ask, so the socket grants nothing. */
export async function listenForHooks(answer: AnswerHook): Promise<HookListener> {
  const address = await createSocketAddress()
  const sockets = new Set<Socket>()

  function serve(socket: Socket): void {
    const withdrawal = new AbortController()
    sockets.add(socket)
    // A broken connection also closes.
    socket.on('error', () => {})
    socket.on('close', () => {
      sockets.delete(socket)
      withdrawal.abort()
    })
    const splitter = createLineSplitter(MAX_LINE_BYTES, {
      onOverflow: () => socket.destroy(),
      onLines([question]) {
        if (!question) return
        socket.off('data', splitter.push)
        answer(question.text, withdrawal.signal).then(
          (line) => socket.end(`${line}\n`),
          () => socket.destroy(),
        )
      },
    })
    socket.on('data', splitter.push)
  }

  const server = createServer(serve)
  await once(server.listen(address), 'listening')
  // A hook that cannot connect blocks its step.
  server.on('error', () => {})

  return {
    channel: { runtime: process.execPath, address },
    close() {
      server.close()
      for (const socket of sockets) socket.destroy()
      return removeSocketAddress(address)
    },
  }
}
