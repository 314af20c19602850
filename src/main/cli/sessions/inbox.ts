import { randomUUID } from 'node:crypto'
import { type InboxItem, inboxItems, summariseItem } from '#core/inbox/items.ts'
import { ok, type Result } from '#core/result.ts'
import type { Client } from '../../client/client.ts'
import { findByPrefix } from '../../client/find.ts'
import type { Connected } from '../host.ts'
import { print, printJson, table } from '../output.ts'
import { refuse } from '../refusal.ts'
import type { SessionRequest } from '../session-arguments.ts'

/** As much of a request's id as the table shows. It is enough for `answer`. */
const SHORT_ID_CHARS = 8

async function readInbox(client: Client): Promise<Result<InboxItem[]>> {
  const dismissed = await client.call('dismissedFailures', {})
  if (!dismissed.ok) return dismissed
  const sessions = await client.call('listSessions', { onlyActive: true })
  return sessions.ok ? ok(inboxItems(sessions.value, dismissed.value)) : sessions
}

function kindOf(item: InboxItem): 'approval' | 'question' | 'failure' | 'interrupted' | 'review' | 'pull-request' {
  if (item.kind === 'review' || item.kind === 'pull-request') return item.kind
  if (item.kind === 'failure') return item.failure.kind === 'interrupted' ? 'interrupted' : 'failure'
  const { kind } = item.approval.subject
  return kind === 'question' || kind === 'form' ? 'question' : 'approval'
}

/** An item as scripts see it. These names are public. */
function describeItem(item: InboxItem) {
  const summary = summariseItem(item)
  const warning = item.kind === 'approval' ? item.approval.warning : undefined
  return { id: item.key, session: item.session.id, kind: kindOf(item), summary, warning: warning ?? null }
}

function rowOf(item: InboxItem): string[] {
  const { id, session, kind, summary, warning } = describeItem(item)
  const request = item.kind === 'approval' ? id.slice(0, SHORT_ID_CHARS) : '-'
  return [request, session, kind, warning ? `${summary} (${warning})` : summary]
}

export async function listInbox({ client }: Connected, json: boolean): Promise<number> {
  const items = await readInbox(client)
  if (!items.ok) return refuse(items.error, json)
  if (json) await printJson(items.value.map(describeItem))
  else if (items.value.length === 0) await print('Nothing needs you.\n')
  else await print(table([['REQUEST', 'SESSION', 'KIND', 'SUMMARY'], ...items.value.map(rowOf)]))
  return 0
}

export async function answerRequest(
  { client }: Connected,
  { request, verdict }: SessionRequest & { action: 'answer' },
  json: boolean,
): Promise<number> {
  const items = await readInbox(client)
  if (!items.ok) return refuse(items.error, json)
  const requests = items.value.filter(({ kind }) => kind === 'approval').map((item) => ({ id: item.key, item }))
  const found = findByPrefix(requests, request, { kind: 'open request', advice: '`signalbox inbox` lists them.' })
  if (!found.ok) return refuse(found.error, json)
  const { id: approval, item } = found.value
  if (verdict === 'allow' && kindOf(item) === 'question') {
    return refuse('That is a question, which needs more than a yes. Answer it in the app, or deny it.', json)
  }

  const answered = await client.call('answer', {
    id: randomUUID(),
    session: item.session.id,
    approval,
    reply: { verdict },
  })
  if (!answered.ok) return refuse(answered.error, json)
  if (json) await printJson({ ...describeItem(item), verdict })
  return 0
}
