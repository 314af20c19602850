import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import type { Invocation } from './arguments.ts'
import { print } from './output.ts'

/** Each command is loaded on its own, so that opening the window does not wait for the others' code. */
export async function perform(paths: Paths, bundle: Bundle, invocation: Invocation, argv: string[]): Promise<number> {
  switch (invocation.command) {
    case 'print':
      if (invocation.code === 0) await print(invocation.text)
      else process.stderr.write(invocation.text)
      return invocation.code
    case 'open':
      return (await import('./open.ts')).open(paths, bundle, invocation, argv)
    case 'sessions':
      return (await import('./sessions/list.ts')).listSessions(paths, invocation.json)
    case 'usage':
      return (await import('./usage.ts')).showUsage(paths, invocation)
    case 'export':
      return (await import('./export.ts')).exportSession(paths, invocation.request, bundle)
    case 'import':
      return (await import('./import.ts')).importHistory(paths, bundle, invocation.paths, invocation.json)
    case 'session':
      return (await import('./sessions/commands.ts')).runSessionCommand(
        paths,
        bundle,
        invocation.request,
        invocation.json,
      )
    case 'search':
      return (await import('./search.ts')).search(paths, invocation.request, invocation.json, bundle)
    case 'workstreams':
      return (await import('./workstreams.ts')).workstreams(paths, bundle, invocation.request, invocation.json)
    case 'guard':
      return (await import('./guard.ts')).guard(paths.home, invocation.line, invocation.json)
    case 'addon':
      return (await import('./addon.ts')).addon(paths, bundle, invocation.request, invocation.json)
    case 'hosts':
      return (await import('./remote/hosts.ts')).listHosts(paths, bundle, invocation)
    case 'doctor':
      return (await import('./doctor.ts')).doctor(paths, bundle, invocation.json)
  }
}
