import { describeRoute, OUTDATED } from '#core/host-status.ts'
import { LOCAL } from '#core/hosts.ts'
import { expectationsOf } from '../../client/remote/remote-client.ts'
import type { Tunnel } from '../../client/remote/tunnel.ts'
import type { Bundle } from '../../system/bundle.ts'
import type { Paths } from '../../system/paths.ts'
import { VERSION } from '../../system/version.ts'
import { FAILURE, print, printJson, table, WRONG_USAGE } from '../output.ts'
import { refuse } from '../refusal.ts'
import { hasTerminal } from '../terminal.ts'
import { findHosts, type NamedHost, reach, refuseAgents } from './reach.ts'

/** A host as scripts see it. These names are public. */
interface Report {
  name: string
  via: string | null
  reachable: boolean
  version: string | null
  /** Another build runs there until it is idle. */
  outdated: boolean
  problem: string | null
}

const THIS_MACHINE: Report = {
  name: LOCAL,
  via: null,
  reachable: true,
  version: VERSION,
  outdated: false,
  problem: null,
}

/** Starts the host there, since a machine that answers can still be unable to run one. */
export async function tryHost(name: string, tunnel: Tunnel): Promise<Omit<Report, 'name' | 'via'>> {
  const connected = await tunnel.connect(
    'subcommand',
    expectationsOf(name, (own) => own),
  )
  if (!connected.ok) return { reachable: false, version: null, outdated: false, problem: connected.error }
  const { client, version, isOutdated } = connected.value
  await client.call('leave', {})
  return { reachable: true, version, outdated: isOutdated, problem: null }
}

async function examine(host: NamedHost, bundle: Bundle, installNode: boolean): Promise<Report> {
  const named = { name: host.name, via: describeRoute(host.settings) }
  const tunnel = await reach(host, bundle, { installNode })
  if (!tunnel.ok) return { ...named, reachable: false, version: null, outdated: false, problem: tunnel.error.problem }
  return { ...named, ...(await tryHost(host.name, tunnel.value).finally(tunnel.value.close)) }
}

function rowOf({ name, via, reachable, version, outdated, problem }: Report): string[] {
  const note = outdated ? `${version}. ${OUTDATED}` : version
  return [name, via ?? 'this machine', reachable ? 'reachable' : 'unreachable', problem ?? note ?? '']
}

/** Exits 1 if any cannot be reached. */
export async function listHosts(
  paths: Paths,
  bundle: Bundle,
  { host, json, installNode }: { host?: string; json: boolean; installNode: boolean },
): Promise<number> {
  const hosts = await findHosts(paths, host)
  if (!hosts.ok) return refuse(hosts.error, json, WRONG_USAGE)
  const allowed = hosts.value.length > 0 ? await refuseAgents() : undefined
  if (allowed?.ok === false) return refuse(allowed.error, json)

  const reports = host === undefined ? [THIS_MACHINE] : []
  // A terminal has room for one question at a time.
  if (hasTerminal()) for (const each of hosts.value) reports.push(await examine(each, bundle, installNode))
  else reports.push(...(await Promise.all(hosts.value.map((each) => examine(each, bundle, installNode)))))
  if (json) await printJson(reports)
  else await print(table([['HOST', 'VIA', 'STATE', 'NOTE'], ...reports.map(rowOf)]))
  return reports.every(({ reachable }) => reachable) ? 0 : FAILURE
}
