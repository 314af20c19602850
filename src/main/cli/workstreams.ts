import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import { withHost } from './host.ts'
import { complain, WRONG_USAGE } from './output.ts'
import { refuse } from './refusal.ts'
import { hasTerminal } from './terminal.ts'
import type { WorkstreamRequest } from './workstream-arguments.ts'
import { cleanup } from './workstreams/cleanup.ts'
import { plan } from './workstreams/plan.ts'
import { run } from './workstreams/run.ts'
import { status } from './workstreams/status.ts'

const NO_TERMINAL =
  'There is no terminal to ask on, so say what may pass unasked: --mode edits or --mode auto. Anything else is denied.'

export async function workstreams(
  paths: Paths,
  bundle: Bundle,
  request: WorkstreamRequest,
  json: boolean,
): Promise<number> {
  const { action, place, mode } = request
  if (action === 'status') return status(paths, place, json)
  if (action === 'run' && !mode && !hasTerminal()) return complain(NO_TERMINAL, WRONG_USAGE)
  const ended = await withHost(paths, bundle, ['sessions', 'workstreams'], async (connected) => {
    if (action === 'cleanup') return cleanup(connected, place, json)
    const agent =
      request.agent === undefined ? undefined : await connected.client.call('findAgent', { agent: request.agent })
    if (agent && !agent.ok) return complain(agent.error, WRONG_USAGE)
    return (action === 'plan' ? plan : run)(connected, { ...request, agent: agent?.value }, json)
  })
  return ended.ok ? ended.value : refuse(ended.error, json)
}
