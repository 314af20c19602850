import { type Host, openHost } from '../host/host.ts'
import type { Bundle } from '../system/bundle.ts'
import { appLog } from '../system/diagnostics/app-log.ts'
import type { Paths } from '../system/paths.ts'
import { interruption } from './interrupt.ts'
import { FAILURE, print } from './output.ts'

/** How often a detached host looks whether it is still needed. It closes after two idle looks in a row. */
const LOOK_MS = 1000

/**
 * Runs a detached host until it is idle. The subcommand that started it reads one line from it: empty if a host can now
 * be reached, and otherwise what went wrong.
 */
export async function serve(paths: Paths, bundle: Bundle): Promise<number> {
  const closed = Promise.withResolvers<void>()
  let host: Host | undefined
  let closing: Promise<void> | undefined

  function close(): Promise<void> {
    closing ??= Promise.resolve(host?.close()).finally(closed.resolve)
    return closing
  }

  async function closeIfIdle(): Promise<void> {
    if (host?.isIdle()) await close()
  }

  // One mistake must not end every agent.
  process.on('uncaughtException', (error) => appLog.error('Uncaught in the host', error))
  const interrupted = interruption()
  const opened = await openHost(paths, bundle, { lifetime: { close, closeIfIdle } })
  host = opened.ok ? opened.value : undefined
  await print(opened.ok ? '\n' : `${opened.error.replaceAll('\n', ' ')}\n`)
  if (!host) return opened.ok ? 0 : FAILURE

  if (interrupted.aborted) void close()
  interrupted.addEventListener('abort', close)
  let wasIdle = false
  const timer = setInterval(() => {
    if (wasIdle) void closeIfIdle()
    wasIdle = host?.isIdle() === true && !host.expectsClient()
  }, LOOK_MS)
  await closed.promise
  clearInterval(timer)
  await appLog.written()
  // A timer of some agent's, or a call that never ended, must not keep a closed host in memory.
  return process.exit(0)
}
