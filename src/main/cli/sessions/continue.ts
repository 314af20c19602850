import { ok } from '#core/result.ts'
import type { Client } from '../../client/client.ts'
import { askForSession } from '../../client/find.ts'
import type { Connected } from '../host.ts'
import { print, printJson, WRONG_USAGE } from '../output.ts'
import { refuse } from '../refusal.ts'
import type { ContinueRequest } from '../session-arguments.ts'
import { ensureTrust } from '../trust.ts'
import { describeSession } from './describe.ts'
import { waitForOne } from './wait.ts'

/** Nothing, if there is no such account. The call that uses the name then says so. */
export async function agentOfAccount(client: Client, account: string | undefined): Promise<string | undefined> {
  if (account === undefined) return undefined
  const app = await client.call('appState', {})
  return app.ok ? app.value.accounts.find(({ name }) => name.toLowerCase() === account.toLowerCase())?.agent : undefined
}

export async function continueWith(connected: Connected, request: ContinueRequest, json: boolean): Promise<number> {
  const { client } = connected
  const { account, prompt } = request
  const found = await askForSession(client, request.session)
  if (!found.ok) return refuse(found.error, json)
  const { id: session, folder } = found.value
  const named =
    request.agent === undefined
      ? ok(await agentOfAccount(client, account))
      : await client.call('findAgent', { agent: request.agent })
  if (!named.ok) return refuse(named.error, json, WRONG_USAGE)
  const agent = named.value ?? found.value.agent
  const trusted = await ensureTrust(connected, folder, [agent], request.trust === true)
  if (!trusted.ok) return refuse(trusted.error, json)

  const continued = await client.call('continueWith', { session, agent, account, prompt })
  if (!continued.ok) return refuse(continued.error, json)
  if (request.wait) return waitForOne(connected, session, json)
  await (json ? printJson(describeSession(continued.value)) : print(`${session}\n`))
  return 0
}
