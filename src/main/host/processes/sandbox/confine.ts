// Runs the program that its arguments name in a sandbox, on this process's own input and output. It is for what has no
// relay: a command in a terminal, and a hook.
import { once } from 'node:events'
import { messageOf } from '#core/result.ts'
import { SANDBOX_VARIABLE } from '../process-list.ts'
import { exitCodeOf } from '../process-tree.ts'
import { enclose } from './enclosure.ts'

/** As a shell says that it could not run a command. */
const NOT_RUN = 126

async function main(): Promise<number> {
  const [file, ...args] = process.argv.slice(2)
  const { [SANDBOX_VARIABLE]: address, ELECTRON_RUN_AS_NODE: _meantForThis, ...rest } = process.env
  if (!file || !address) throw new Error('Only Signalbox starts this program.')
  const env = Object.fromEntries(Object.entries(rest).map(([name, value]) => [name, value ?? '']))
  const { child, askToEnd } = await enclose(address, { file, args, cwd: process.cwd(), env }, 'inherit')
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM']) {
    process.on(signal, () => askToEnd().then(() => child.kill('SIGKILL')))
  }
  const [code, signal] = await once(child, 'exit')
  return exitCodeOf(code, signal)
}

main().then(process.exit, (error: unknown) => {
  console.error(`The sandbox could not be started: ${messageOf(error)}`)
  process.exit(NOT_RUN)
})
