import type { Rest } from '#core/contract/contract.ts'
import { summarise } from '#core/policy/summary.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { COMMAND, type SessionView } from '#core/session/session.ts'
import { mirrorSessions } from '../../client/sessions.ts'
import type { Connected } from '../host.ts'
import { complain, FAILURE, print, printJson } from '../output.ts'
import { refuse } from '../refusal.ts'
import { plainLines, tell } from '../terminal.ts'
import { describeSession } from './describe.ts'

/** A session at rest, as scripts see it. These names are public. */
export function describeRest({ session, outcome, answer, error }: Rest) {
  return { ...describeSession(session), outcome, answer, error: error ?? null }
}

export const exitCodeOf = (rests: Rest[]): number =>
  rests.every(({ outcome }) => outcome === 'completed') ? 0 : FAILURE

async function waitOnOneLink(
  { client, interrupted }: Connected,
  ids: string[],
  told: Set<string>,
): Promise<Result<Rest[]>> {
  const sessions = await mirrorSessions(client)
  if (!sessions.ok) return sessions
  const workspaces = new Set(ids.map((id) => sessions.value.get(id)?.workspace))

  function showRequests({ id, agent, workspace, approvals, failure }: SessionView): void {
    // A worktree's set-up asks in a session of its own.
    const isSetUp = agent === COMMAND && workspaces.has(workspace)
    if (!ids.includes(id) && !isSetUp) return
    const wait =
      failure?.resumesAt && `${id} is at a limit, and goes on at ${new Date(failure.resumesAt).toLocaleString()}.`
    if (wait && !told.has(wait)) tell(wait)
    if (wait) told.add(wait)
    for (const approval of approvals.filter((each) => !told.has(each.id))) {
      told.add(approval.id)
      tell(`${id} needs you: ${summarise(approval)}\n  signalbox answer ${approval.id} allow|deny`)
    }
  }

  sessions.value.list().forEach(showRequests)
  const unsubscribe = sessions.value.onChange(showRequests)
  const replies = await Promise.all(ids.map((session) => client.call('waitForRest', { session }, interrupted)))
  unsubscribe()

  const rests: Rest[] = []
  for (const reply of replies) {
    if (reply.ok) rests.push(reply.value)
    else
      return reply.code === 'cancelled' ? fail('Stopped waiting. The work goes on: `signalbox stop` ends it.') : reply
  }
  return ok(rests)
}

/** Waits until each session rests. Meanwhile it says how to answer what they ask, since they stand still until then. */
export function waitForAll({ acrossDrops }: Connected, ids: string[]): Promise<Result<Rest[]>> {
  const told = new Set<string>()
  return acrossDrops((connected) => waitOnOneLink(connected, ids, told))
}

/** A terminal must not be driven by an agent's text. A file or a pipe gets it as it was written. */
export async function printRest({ session, outcome, answer, error }: Rest): Promise<void> {
  if (answer !== '') await print(`${process.stdout.isTTY ? plainLines(answer) : answer}\n`)
  if (outcome === 'stopped') complain(`The turn of ${session.id} was stopped.`)
  if (outcome === 'failed') complain(plainLines(error ?? `The turn of ${session.id} failed.`))
}

export async function waitForOne(connected: Connected, id: string, json: boolean): Promise<number> {
  const rests = await waitForAll(connected, [id])
  if (!rests.ok) return refuse(rests.error, json)
  for (const rest of rests.value) {
    if (json) await printJson(describeRest(rest))
    else await printRest(rest)
  }
  return exitCodeOf(rests.value)
}
