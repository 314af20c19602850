import { messageOf } from '#core/result.ts'
import { SERVE_FLAG } from '../client/serve-flag.ts'
import { bundleAt } from '../system/bundle.ts'
import { appLog } from '../system/diagnostics/app-log.ts'
import { pathsFor } from '../system/paths.ts'
import { complain, print } from './output.ts'

/** Each command is loaded on its own, so that opening the window does not wait for the others' code. */
async function run(argv: string[]): Promise<number> {
  const paths = pathsFor()
  appLog.open(paths)
  const bundle = bundleAt(import.meta.dirname)
  // A subcommand is waiting for this host, so it does not load the parser of arguments.
  if (argv.length === 1 && argv[0] === SERVE_FLAG) return (await import('./serve.ts')).serve(paths, bundle)
  const { parseArguments } = await import('./arguments.ts')
  const invocation = parseArguments(argv, process.cwd())
  switch (invocation.command) {
    case 'print':
      if (invocation.code === 0) await print(invocation.text)
      else process.stderr.write(invocation.text)
      return invocation.code
    case 'open':
      return (await import('./open.ts')).open(paths, bundle, invocation, argv)
    case 'sessions':
      return (await import('./sessions/list.ts')).listSessions(paths, invocation.json)
    case 'export':
      return (await import('./export.ts')).exportSession(paths, invocation.request)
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
      return (await import('./search.ts')).search(paths, invocation.request, invocation.json)
    case 'workstreams':
      return (await import('./workstreams.ts')).workstreams(paths, bundle, invocation.request, invocation.json)
    case 'guard':
      return (await import('./guard.ts')).guard(paths.home, invocation.line, invocation.json)
    case 'addon':
      return (await import('./addon.ts')).addon(paths, bundle, invocation.request, invocation.json)
    case 'doctor':
      return (await import('./doctor.ts')).doctor(paths, bundle, invocation.json)
  }
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : complain(messageOf(error))),
)

run(process.argv.slice(2))
  .catch((error) => {
    appLog.error('A command threw', error)
    return complain(messageOf(error))
  })
  .then((code) => {
    process.exitCode = code
  })
