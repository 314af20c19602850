import { OUTDATED } from '#core/host-status.ts'
import { onHost } from '#core/hosts.ts'
import { sessionToShow } from '../../client/open-request.ts'
import { wholeOutput } from '../../client/remote/relayed-output.ts'
import type { Tunnel } from '../../client/remote/tunnel.ts'
import type { Bundle } from '../../system/bundle.ts'
import type { Paths } from '../../system/paths.ts'
import type { Invocation } from '../arguments.ts'
import { complain, FAILURE, plainText, print, printJson, WRONG_USAGE } from '../output.ts'
import { perform } from '../perform.ts'
import { refuse } from '../refusal.ts'
import { setTarget } from '../target.ts'
import { tell } from '../terminal.ts'
import { tryHost } from './hosts.ts'
import { createLink, type Link } from './link.ts'
import { withPathsThere } from './paths-there.ts'
import { findHosts, reach, refuseAgents } from './reach.ts'

/** These are clients of the contract, and may ask on the terminal. The others read that machine's own files. */
function runsHere(invocation: Invocation): boolean {
  if (invocation.command === 'workstreams') return invocation.request.action !== 'status'
  return invocation.command === 'session' || invocation.command === 'import'
}

/** Runs a subcommand on the other machine. Nothing that it prints can drive this terminal. */
async function relay(tunnel: Tunnel, invocation: Invocation): Promise<number> {
  const file = invocation.command === 'export' ? invocation.request.output : undefined
  const running = await tunnel.run(
    invocation.command === 'export'
      ? { ...invocation, request: { ...invocation.request, output: undefined } }
      : invocation,
  )
  if (!running.ok) return complain(running.error)
  if (file !== undefined) return (await import('../export.ts')).save(file, wholeOutput(running.value))

  const { stream, ended } = running.value
  const readsInput = invocation.command === 'guard' && invocation.line === undefined
  if (readsInput) process.stdin.pipe(stream)
  else stream.end()
  if (process.stdout.isTTY) stream.setEncoding('utf8')
  try {
    for await (const part of stream) await print(typeof part === 'string' ? plainText(part) : part)
  } catch {
    // The link was lost, which `ended` says.
  }
  const { code, stderr } = await ended
  if (readsInput) process.stdin.destroy()
  process.stderr.write(plainText(stderr))
  return code
}

async function examine(name: string, tunnel: Tunnel, invocation: Invocation): Promise<number> {
  const code = await relay(tunnel, invocation)
  const { problem, outdated, version } = await tryHost(name, tunnel)
  if (outdated) tell(`${name} runs ${version}. ${OUTDATED}`)
  return problem === null ? code : complain(`Signalbox cannot start on ${name}: ${problem}`)
}

/** Starts or finds the session there, and has the app show it. */
async function openThere(
  paths: Paths,
  bundle: Bundle,
  name: string,
  tunnel: Tunnel,
  link: Link,
  { request, switches }: Extract<Invocation, { command: 'open' }>,
): Promise<number> {
  const client = await link.connect()
  if (!client.ok) return complain(client.error)
  const found = await sessionToShow(client.value, request)
  tunnel.close()
  await tunnel.closed
  if (!found.ok) return complain(found.error)
  const { safeMode } = request
  const session = found.value && onHost(name, found.value)
  const argv = [...(session ? ['--session', session] : []), ...(safeMode ? ['--safe-mode'] : [])]
  return perform(paths, bundle, { command: 'open', request: { session, safeMode }, switches }, argv)
}

/** A command line with `--host`. */
export async function performOnHost(paths: Paths, bundle: Bundle, typed: string, asked: Invocation): Promise<number> {
  const json = 'json' in asked && asked.json
  const found = await findHosts(paths, typed)
  const host = found.ok ? found.value[0] : undefined
  if (!host) return refuse(found.ok ? `There is no host ${typed}.` : found.error, json, WRONG_USAGE)
  const allowed = await refuseAgents()
  if (!allowed.ok) return refuse(allowed.error, json)
  const { name } = host
  const opened = await reach(host, bundle)
  if (!opened.ok) {
    const problem = `${name} is unreachable. ${opened.error.problem}`
    if (asked.command !== 'doctor') return refuse(problem, json)
    await (json ? printJson({ host: name, problems: [problem] }) : print(`! ${plainText(problem)}\n`))
    return FAILURE
  }

  const tunnel = opened.value
  const link = createLink(host, bundle, tunnel)
  try {
    const invocation = { ...(await withPathsThere(asked, tunnel, paths.home)), host: name }
    if (invocation.command === 'open') return await openThere(paths, bundle, name, tunnel, link, invocation)
    if (invocation.command === 'doctor') return await examine(name, tunnel, invocation)
    if (!runsHere(invocation)) return await relay(tunnel, invocation)
    setTarget({ name, connect: link.connect, reconnect: link.reconnect })
    return await perform(paths, bundle, invocation, [])
  } finally {
    link.close()
  }
}
