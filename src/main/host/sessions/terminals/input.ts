import { writeSync } from 'node:fs'
import type { IPty } from 'node-pty'
import { fail, ok, type Result } from '#core/result.ts'
import { MAX_INPUT_CHARS } from '#core/terminal.ts'

/** Input that a program has not read: room for the largest paste, at three bytes a character. */
const MAX_QUEUED_BYTES = 3 * MAX_INPUT_CHARS
/** Each costs far more than its bytes, and a program can cause one for every query that it prints. */
const MAX_QUEUED_WRITES = 10_000
/** Tries come close together while the program reads, and thin out when it does not. */
const LAST_RETRY_MS = 100

/** Not `pty.write`, whose queue has no bound, spins while the program is not reading, and outlives the descriptor. */
export function createInput(pty: IPty) {
  const queue: Buffer[] = []
  let queued = 0
  let open = true
  let retry: NodeJS.Timeout | undefined

  /** Gives how many bytes the terminal took. */
  function offer(bytes: Buffer): number {
    // Windows has no descriptor to write to.
    if (process.platform === 'win32' || !('fd' in pty) || typeof pty.fd !== 'number') {
      pty.write(bytes)
      return bytes.length
    }
    try {
      return writeSync(pty.fd, bytes)
    } catch (error) {
      if (!(error instanceof Error && 'code' in error && error.code === 'EAGAIN')) close()
      return 0
    }
  }

  function drain(waited: number): void {
    retry = undefined
    let wait = Math.min(waited * 2, LAST_RETRY_MS)
    for (let bytes = queue[0]; bytes; bytes = queue[0]) {
      const taken = offer(bytes)
      if (taken === 0) break
      wait = 1
      queued -= taken
      if (taken === bytes.length) queue.shift()
      else queue[0] = bytes.subarray(taken)
    }
    if (queue.length > 0) retry = setTimeout(drain, wait, wait)
  }

  function close(): void {
    open = false
    queue.length = 0
    clearTimeout(retry)
  }

  return {
    close,
    isOpen: () => open,
    write(data: string | Buffer): Result<void> {
      const bytes = Buffer.from(data)
      if (!open || bytes.length === 0) return ok()
      if (queued + bytes.length > MAX_QUEUED_BYTES || queue.length >= MAX_QUEUED_WRITES) {
        return fail('The program is not reading its input. Wait for it, or end it.')
      }
      queue.push(bytes)
      queued += bytes.length
      if (!retry) drain(1)
      return ok()
    },
  }
}
