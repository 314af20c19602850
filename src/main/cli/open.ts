import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { hostOf } from '#core/hosts.ts'
import type { Result } from '#core/result.ts'
import { TERMINAL } from '#core/session/session.ts'
import { findSession } from '../client/find.ts'
import { handToApp, type OpenRequest } from '../client/open-request.ts'
import { connectBySocket } from '../client/socket.ts'
import type { Bundle } from '../system/bundle.ts'
import { findFolder } from '../system/files/folder.ts'
import type { Paths } from '../system/paths.ts'
import { complain, WRONG_USAGE } from './output.ts'

/**
 * A mistake is reported on the terminal where it was made, before any window opens. Gives an exit code.
 * Each check loads its own code, since the window waits for it.
 */
async function check(paths: Paths, bundle: Bundle, { session, start, safeMode }: OpenRequest): Promise<number> {
  if (hostOf(session) !== undefined) return 0
  if (session !== undefined) {
    const { withReader } = await import('./stored.ts')
    return withReader(paths, async (reader) => {
      const found = findSession(reader.sessions(), session)
      return found.ok ? 0 : complain(found.error)
    })
  }
  if (!start) return 0
  const { openSettings } = await import('../system/settings/settings-file.ts')
  const { createCatalog } = await import('../host/agents/catalog.ts')
  const settings = await openSettings(paths.settings)
  settings.close()
  const { openAddons } = await import('../host/agents/addons/addons.ts')
  const adapter = createCatalog(settings, bundle, await openAddons(paths, settings, { safeMode })).require(start.agent)
  if (!adapter.ok && start.agent !== TERMINAL) return complain(adapter.error, WRONG_USAGE)
  const folder = await findFolder(start.folder, paths.home)
  return folder.ok ? 0 : complain(`${folder.error} \`signalbox --help\` lists the commands.`, WRONG_USAGE)
}

/** This process is Electron running as Node; the same program, without that variable, is the app. */
async function becomeApp(entry: string, switches: string[], argv: string[]): Promise<number> {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  const args = [
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...switches,
    ...(entry.includes('app.asar') ? [] : [entry]),
    // Past this, Chromium takes nothing for a switch of its own.
    '--',
    ...argv,
  ]
  if (process.platform !== 'win32') process.execve?.(process.execPath, [process.execPath, ...args], env)
  const [code] = await once(spawn(process.execPath, args, { env, stdio: 'inherit' }), 'exit')
  return code ?? 1
}

/** Gives nothing if no app runs. A detached host alone is none: it has no window. */
async function tryRunningApp(paths: Paths, request: OpenRequest): Promise<Result<void> | undefined> {
  const connected = await connectBySocket(paths.data, { kind: 'subcommand' })
  if (!connected.ok) return connected.code === 'disconnected' ? undefined : connected
  const client = connected.value
  try {
    const hasDesktop = await client.call('hasDesktop', {})
    return hasDesktop.ok && hasDesktop.value ? await handToApp(client, request) : undefined
  } finally {
    client.close()
  }
}

/** Hands the request to the running app, or starts the app with it. */
export async function open(
  paths: Paths,
  bundle: Bundle,
  { request, switches }: { request: OpenRequest; switches: string[] },
  argv: string[],
): Promise<number> {
  const code = await check(paths, bundle, request)
  if (code !== 0) return code
  const handed = await tryRunningApp(paths, request)
  if (handed) return handed.ok ? 0 : complain(handed.error)

  const { DISPLAY, WAYLAND_DISPLAY } = process.env
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) {
    return complain('There is no display to open a window on. `signalbox --help` lists the commands that need none.')
  }
  return becomeApp(bundle.script('index'), switches, argv)
}
