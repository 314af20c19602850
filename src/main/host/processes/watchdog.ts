import { spawn } from 'node:child_process'
import { once } from 'node:events'

/** A line means that all is well. The end of the input without one means that the app has died. */
const WATCH = 'read _ || exec "$@"'

/**
 * Ends a run's tree if this process is killed. Until then it is a sleeping `sh`, which costs far less than a relay.
 * Returns the function that calls it off. Windows has none: there, closing a console ends what is attached to it.
 */
export async function startWatchdog(runId: string): Promise<() => Promise<void>> {
  if (process.platform === 'win32') return async () => {}
  const { sweeperScript } = await import('./sweeper.ts')
  const watchdog = spawn('/bin/sh', ['-c', WATCH, 'signalbox-watchdog', process.execPath, sweeperScript, runId], {
    cwd: '/',
    env: { ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'ignore', 'ignore'],
    // Out of reach of a signal to the app's process group.
    detached: true,
  })
  await once(watchdog, 'spawn')
  const exited = once(watchdog, 'exit')
  watchdog.stdin.on('error', () => {})
  return async () => {
    watchdog.stdin.end('\n')
    await exited
  }
}
