import { existsSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { fail, type Result } from '#core/result.ts'
import { lockDataFolder } from '../host/store/lock.ts'
import type { Bundle } from '../system/bundle.ts'
import { hostAddressFile, type Paths } from '../system/paths.ts'
import type { Client } from './client.ts'
import { SERVE_FLAG } from './serve-flag.ts'
import { startDetachedHost } from './start-host.ts'

/** How often to look again. A lock gives no sign when it is released. */
const RETRY_MS = 100
/** A host that is starting or closing is done sooner, so that wait is not worth a word. */
const QUIET_MS = 3000

interface Waiting {
  signal: AbortSignal
  /** Called once, if another process keeps the data folder for long and takes no clients. */
  onWait(): void
}

/** Not imported at the top: where a host must start first, it does so while this loads. */
const loadSocketClient = () => import('./socket.ts')

function commandOf(bundle: Bundle): [string, string[]] {
  const { APPIMAGE, APPDIR } = process.env
  // An AppImage's files vanish when the process that mounted them ends, so the host mounts its own.
  if (APPIMAGE && APPDIR && process.execPath.startsWith(APPDIR)) return [APPIMAGE, [SERVE_FLAG]]
  return [process.execPath, ['--disable-warning=ExperimentalWarning', bundle.script('cli'), SERVE_FLAG]]
}

/** Gives what `connect` makes of the data folder's host, and starts a detached one if there is none. */
export async function reachOrStart<Connection>(
  paths: Paths,
  bundle: Bundle,
  { signal, onWait }: Waiting,
  connect: () => Promise<Result<Connection>>,
): Promise<Result<Connection>> {
  const notice = setTimeout(onWait, QUIET_MS)
  try {
    while (!signal.aborted) {
      if (existsSync(hostAddressFile(paths.data))) {
        const connected = await connect()
        if (connected.ok || connected.code !== 'disconnected') return connected
      }
      const lock = lockDataFolder(paths.data)
      if (!lock.ok) return lock
      if (!lock.value.held) {
        await delay(RETRY_MS)
        continue
      }
      lock.value.release()
      clearTimeout(notice)
      const [started] = await Promise.all([startDetachedHost(paths, ...commandOf(bundle)), loadSocketClient()])
      if (!started.ok) return started
    }
    return fail('Stopped. Run the same command to carry on.', 'cancelled')
  } finally {
    clearTimeout(notice)
  }
}

/** Connects a subcommand to the data folder's host. */
export function connectOrStart(paths: Paths, bundle: Bundle, waiting: Waiting): Promise<Result<Client>> {
  return reachOrStart(paths, bundle, waiting, async () => {
    const { connectBySocket } = await loadSocketClient()
    return connectBySocket(paths.data, { kind: 'subcommand' }, waiting.signal)
  })
}
