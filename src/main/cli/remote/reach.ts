import type { SetUpProgress } from '#core/contract/hosts.ts'
import type { CredentialPrompt } from '#core/forge/pull-request.ts'
import { describeNodeOffer, describeProgress } from '#core/host-status.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { HostSettings } from '#core/settings.ts'
import type { Trouble } from '../../client/remote/trouble.ts'
import { openTunnel, type Tunnel } from '../../client/remote/tunnel.ts'
import { agentSessionsAbove } from '../../host/processes/ancestry.ts'
import { childEnvironment, type Environment } from '../../host/processes/environment.ts'
import { AGENT_SESSION_VARIABLE } from '../../host/processes/process-list.ts'
import { createCredentials } from '../../host/projects/forge/credentials.ts'
import type { Bundle } from '../../system/bundle.ts'
import type { Paths } from '../../system/paths.ts'
import { openSettings } from '../../system/settings/settings-file.ts'
import { askCredential } from '../credentials.ts'
import { complain } from '../output.ts'
import { askLine, hasTerminal, tell } from '../terminal.ts'

export interface NamedHost {
  name: string
  settings: HostSettings
}

/** The hosts in settings, or only the one that is named. */
export async function findHosts(paths: Paths, typed?: string): Promise<Result<NamedHost[]>> {
  const file = await openSettings(paths.settings)
  file.close()
  const problem = file.problem()
  if (problem && !file.known()) return fail(problem)
  if (problem) complain(problem)
  const all = Object.entries(file.current().hosts ?? {}).map(([name, settings]) => ({ name, settings }))
  if (typed === undefined) return ok(all)
  const named =
    all.find(({ name }) => name === typed) ?? all.find(({ name }) => name.toLowerCase() === typed.toLowerCase())
  if (named) return ok([named])
  const known = all.length > 0 ? `These are known: ${all.map(({ name }) => name).join(', ')}.` : 'There are none yet.'
  return fail(`There is no host ${typed}. ${known} Add one in Settings, or under "hosts" in ${paths.settings}.`)
}

/** The other host could not tell an agent from the user, and would let it answer requests there. */
export async function refuseAgents(): Promise<Result<void>> {
  const isAgent = Boolean(process.env[AGENT_SESSION_VARIABLE]) || (await agentSessionsAbove(process.pid)).length > 0
  return isAgent
    ? fail('Refused: this comes from an agent’s own process, and only the user can reach other hosts.')
    : ok()
}

/** A terminal gets one line that changes, and a log one line for each step. */
function progressOf(name: string): (progress: SetUpProgress) => void {
  let step: SetUpProgress['step'] | undefined
  return (progress) => {
    const ending = progress.bytesDone === progress.bytes ? '\n' : ''
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${name}: ${describeProgress(progress)}${ending}`)
    else if (progress.step !== step) tell(`${name}: ${describeProgress(progress)}`)
    step = progress.step
  }
}

/** Opens a tunnel. What ssh asks, and the offer of Node, are put on the terminal if there is one. */
export async function reach(
  { name, settings }: NamedHost,
  bundle: Bundle,
  { installNode = false, signal: cancelled }: { installNode?: boolean; signal?: AbortSignal } = {},
): Promise<Result<Tunnel, Trouble>> {
  const credentials = createCredentials(bundle.script('askpass'))
  let asking: AbortController | undefined
  const declined = new AbortController()

  async function ask([prompt]: CredentialPrompt[]): Promise<void> {
    asking?.abort()
    if (!prompt) return
    asking = new AbortController()
    const { signal } = asking
    const answer = await askCredential(prompt, signal)
    credentials.answer(prompt.id, answer ?? null)
    if (answer === undefined && !signal.aborted) declined.abort()
  }

  const opened = await openTunnel(settings, {
    bundle,
    credentials,
    installNode,
    env: childEnvironment(process.env as Environment),
    signal: AbortSignal.any([declined.signal, ...(cancelled ? [cancelled] : [])]),
    onProgress: progressOf(name),
    onPrompts: hasTerminal() ? ask : undefined,
  })
  const offer = !opened.ok && !installNode && opened.error.nodeOffer
  if (opened.ok || !offer) return opened
  if (hasTerminal()) {
    tell(`${name}: ${opened.error.problem} ${describeNodeOffer(offer)}`)
    const typed = await askLine('Install it? [y]es, [n]o:', declined.signal)
    if (/^y(es)?$/i.test(typed ?? '')) return reach({ name, settings }, bundle, { installNode: true })
  }
  const advice = `Install one there, or have the official build put there: signalbox hosts --host ${name} --install-node`
  return fail({ ...opened.error, problem: `${opened.error.problem} ${advice}` })
}
