import { fail, ok, type Result } from '#core/result.ts'
import { MAX_ATTEMPTS } from '#core/session/attempt.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import type { Client } from '../../client/client.ts'
import { findFolder } from '../../system/files/folder.ts'
import { pathsFor } from '../../system/paths.ts'
import type { Connected } from '../host.ts'
import { DEFAULT_AGENT } from '../options.ts'
import { print, printJson, WRONG_USAGE } from '../output.ts'
import { refuse } from '../refusal.ts'
import type { StartRequest } from '../session-arguments.ts'
import { target } from '../target.ts'
import { tell } from '../terminal.ts'
import { ensureTrust } from '../trust.ts'
import { agentOfAccount } from './continue.ts'
import { describeSession } from './describe.ts'
import { describeRest, exitCodeOf, printRest, waitForAll } from './wait.ts'

async function findOnHost(client: Client, typed: string): Promise<Result<string>> {
  if (!target().connect) return findFolder(typed, pathsFor().home)
  const places = await client.call('findPlaces', { folder: typed })
  return places.ok ? ok(places.value.folder) : places
}

/** All are looked up first, so that a slip in the last does not leave the others running. */
async function findAgents(client: Client, typed: string[]): Promise<Result<string[]>> {
  if (typed.length > MAX_ATTEMPTS) return fail(`One prompt can go to ${MAX_ATTEMPTS} agents at most.`)
  const agents: string[] = []
  for (const agent of typed) {
    if (agent === TERMINAL) return fail('A terminal needs a window. Open one with `signalbox --agent terminal`.')
    const found = await client.call('findAgent', { agent })
    if (!found.ok) return found
    agents.push(found.value)
  }
  return ok(agents)
}

async function startEach(client: Client, request: StartRequest): Promise<Result<SessionView[]>> {
  const { agents, folder, mode, prompt, worktree, branch, base } = request
  const shared = { folder, mode, prompt }
  const owner = await agentOfAccount(client, request.account)
  // Of several agents, the others keep the project's accounts.
  const isForAll = owner === undefined || !agents.includes(owner)
  const each = agents.map((agent) => ({ agent, account: isForAll || agent === owner ? request.account : undefined }))
  const [only] = each
  if (!only || each.length > 1) return client.call('startAttempts', { ...shared, agents: each, branch, base })
  const inWorktree = worktree || branch !== undefined || base !== undefined
  const started = inWorktree
    ? await client.call('createWorktreeSession', { ...shared, ...only, branch, base })
    : await client.call('createSession', { ...shared, ...only })
  return started.ok ? ok([started.value]) : started
}

async function waitAndReport(connected: Connected, sessions: SessionView[], json: boolean): Promise<number> {
  for (const { id, agent } of sessions) tell(`Started ${id} with ${agent}.`)
  const ids = sessions.map(({ id }) => id)
  const rests = await waitForAll(connected, ids)
  if (!rests.ok) return refuse(rests.error, json)
  if (json) await printJson(rests.value.map(describeRest))
  for (const rest of json ? [] : rests.value) {
    if (sessions.length > 1) await print(`== ${rest.session.id} (${rest.session.agent})\n`)
    await printRest(rest)
  }
  return exitCodeOf(rests.value)
}

export async function start(connected: Connected, request: StartRequest, json: boolean): Promise<number> {
  const { client } = connected
  const folder = await findOnHost(client, request.folder)
  if (!folder.ok) return refuse(folder.error, json, WRONG_USAGE)
  const typed =
    request.agents.length > 0 ? request.agents : [(await agentOfAccount(client, request.account)) ?? DEFAULT_AGENT]
  const agents = await findAgents(client, typed)
  if (!agents.ok) return refuse(agents.error, json, WRONG_USAGE)
  const trusted = await ensureTrust(connected, folder.value, agents.value, request.trust === true)
  if (!trusted.ok) return refuse(trusted.error, json)

  const started = await startEach(client, { ...request, agents: agents.value })
  if (!started.ok) return refuse(started.error, json)
  if (request.wait) return waitAndReport(connected, started.value, json)
  if (json) await printJson(started.value.map(describeSession))
  else await print(started.value.map(({ id }) => `${id}\n`).join(''))
  return 0
}
