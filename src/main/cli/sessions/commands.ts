import { randomUUID } from 'node:crypto'
import { askForSession } from '../../client/find.ts'
import type { Bundle } from '../../system/bundle.ts'
import type { Paths } from '../../system/paths.ts'
import { type Connected, withHost } from '../host.ts'
import { printJson } from '../output.ts'
import { refuse } from '../refusal.ts'
import type { SessionRequest } from '../session-arguments.ts'
import { continueWith } from './continue.ts'
import { describeSession } from './describe.ts'
import { answerRequest, listInbox } from './inbox.ts'
import { pullRequest } from './pull-request.ts'
import { start } from './start.ts'
import { waitForOne } from './wait.ts'

type OnOneSession = Extract<SessionRequest, { action: 'send' | 'wait' | 'stop' }>

async function actOnSession(connected: Connected, request: OnOneSession, json: boolean): Promise<number> {
  const { client, interrupted } = connected
  const found = await askForSession(client, request.session)
  if (!found.ok) return refuse(found.error, json)
  const session = found.value.id

  if (request.action === 'wait') return waitForOne(connected, session, json)
  if (request.action === 'send') {
    const sent = await client.call('sendPrompt', { id: randomUUID(), session, text: request.text })
    if (!sent.ok) return refuse(sent.error, json)
    if (request.wait) return waitForOne(connected, session, json)
  } else {
    const stopped = await client.call('stop', { session })
    const rested = stopped.ok ? await client.call('waitForRest', { session }, interrupted) : stopped
    if (!rested.ok) return refuse(rested.error, json)
  }

  if (!json) return 0
  const now = await askForSession(client, session)
  if (!now.ok) return refuse(now.error, json)
  await printJson(describeSession(now.value))
  return 0
}

function perform(connected: Connected, request: SessionRequest, json: boolean): Promise<number> {
  switch (request.action) {
    case 'start':
      return start(connected, request, json)
    case 'continue':
      return continueWith(connected, request, json)
    case 'pr':
      return pullRequest(connected, request, json)
    case 'inbox':
      return listInbox(connected, json)
    case 'answer':
      return answerRequest(connected, request, json)
    default:
      return actOnSession(connected, request, json)
  }
}

/** `start`, `send`, `wait`, `stop`, `continue`, `pr`, `inbox` and `answer`. */
export async function runSessionCommand(
  paths: Paths,
  bundle: Bundle,
  request: SessionRequest,
  json: boolean,
): Promise<number> {
  const ended = await withHost(paths, bundle, ['sessions'], (connected) => perform(connected, request, json))
  return ended.ok ? ended.value : refuse(ended.error, json)
}
