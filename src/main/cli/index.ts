import { LOCAL } from '#core/hosts.ts'
import { messageOf } from '#core/result.ts'
import { GATEWAY_FLAG, RELAYED_FLAG, SERVE_FLAG } from '../client/serve-flag.ts'
import { bundleAt } from '../system/bundle.ts'
import { appLog } from '../system/diagnostics/app-log.ts'
import { pathsFor } from '../system/paths.ts'
import type { Invocation } from './arguments.ts'
import { complain } from './output.ts'
import { perform } from './perform.ts'
import { setTarget } from './target.ts'

async function run(argv: string[]): Promise<number> {
  const paths = pathsFor()
  appLog.open(paths)
  const bundle = bundleAt(import.meta.dirname)
  // A subcommand is waiting for this host, so it does not load the parser of arguments.
  if (argv.length === 1 && argv[0] === SERVE_FLAG) return (await import('./serve.ts')).serve(paths, bundle)
  const [flag, value = ''] = argv.length === 2 ? argv : []
  if (flag === GATEWAY_FLAG) return (await import('./gateway.ts')).gateway(paths, bundle, value)
  if (flag === RELAYED_FLAG) {
    // The client that sent it is of this very build.
    const relayed: Invocation = JSON.parse(value)
    setTarget({ name: relayed.host ?? LOCAL })
    return perform(paths, bundle, relayed, [])
  }
  const { parseArguments } = await import('./arguments.ts')
  const invocation = parseArguments(argv, process.cwd())
  if (invocation.host === undefined || invocation.command === 'hosts') return perform(paths, bundle, invocation, argv)
  return (await import('./remote/on-host.ts')).performOnHost(paths, bundle, invocation.host, invocation)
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
