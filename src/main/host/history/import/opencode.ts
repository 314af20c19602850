import { setImmediate } from 'node:timers/promises'
import { z } from 'zod'
import type { SubagentLink } from '#adapters/history-line.ts'
import {
  type OpencodeMessage,
  type OpencodeSession,
  opencodeHistoryFormat,
  opencodeSession,
  tellOpencode,
} from '#adapters/opencode/history.ts'
import type { Finding } from '#core/contract/history.ts'
import { isRecord } from '#core/json.ts'
import type { JsonRecord } from './json-file.ts'
import type { OpencodeStore } from './opencode-stores.ts'
import type { Candidate, HistorySource, OwnRecord } from './source.ts'
import { readerOf, recordAt } from './told-source.ts'

const delegation = z.object({
  id: z.string(),
  tool: z.literal('task'),
  state: z.object({ metadata: z.object({ sessionId: z.string().regex(/^[\w-]+$/) }) }),
})

interface Reading {
  store: OpencodeStore
  session: OpencodeSession
  signal: AbortSignal
  /** A subagent can be given a second task, and its work is shown in the first. */
  entered: Set<string>
}

async function* answerRecords(at: JsonRecord, message: OpencodeMessage, reading: Reading): AsyncGenerator<OwnRecord> {
  // A fork's copy of its original cost nothing.
  const isCopy = message.time.created < reading.session.time.created
  for await (const part of reading.store.parts(message.id)) {
    if ('problem' in part) yield part
    if ('problem' in part || (isCopy && isRecord(part.value) && 'tokens' in part.value)) continue
    yield recordAt(part, { message, parts: [part.value] })
    const task = delegation.safeParse(part.value).data
    if (task) yield* subagentRecords({ id: task.state.metadata.sessionId, step: task.id }, isCopy, reading)
  }
  if (message.error) yield recordAt(at, { message, parts: [] })
}

async function* subagentRecords(subagent: SubagentLink, isCopy: boolean, reading: Reading): AsyncGenerator<OwnRecord> {
  if (isCopy || reading.entered.has(subagent.id)) return
  for await (const record of messageRecords(subagent.id, reading)) yield { subagent, ...record }
}

async function* messageRecords(session: string, reading: Reading): AsyncGenerator<OwnRecord> {
  const { store, signal, entered } = reading
  entered.add(session)
  for (const { at, message } of await store.messages(session)) {
    // The database is read on the thread that also serves the window.
    await setImmediate()
    if (signal.aborted) return
    if (!message) yield at
    else if (message.role === 'assistant') yield* answerRecords(at, message, reading)
    else {
      const parts = await Array.fromAsync(store.parts(message.id))
      yield* parts.filter((part) => 'problem' in part)
      yield recordAt(at, { message, parts: parts.flatMap((part) => ('value' in part ? [part.value] : [])) })
    }
  }
}

/** A candidate for each conversation in the database, or in the folder of older releases, that `open` opens. */
export async function conversationsIn(path: string, open: () => OpencodeStore): Promise<(Candidate | Finding)[]> {
  async function* read(session: OpencodeSession, signal: AbortSignal): AsyncGenerator<OwnRecord> {
    const store = open()
    try {
      yield recordAt({ file: path }, { session })
      yield* messageRecords(session.id, { store, session, signal, entered: new Set() })
    } finally {
      store.close()
    }
  }

  function stamp({ id, title }: OpencodeSession): string {
    const store = open()
    try {
      return `${store.stampOf?.(id)} ${title}`
    } finally {
      store.close()
    }
  }

  const store = open()
  try {
    const records = await store.sessions()
    const bytes = Math.ceil((await store.bytes()) / records.length)
    return records.flatMap<Candidate | Finding>((record) => {
      if ('problem' in record) return { path: record.file, message: record.problem }
      const session = opencodeSession.safeParse(record.value).data
      if (!session) return { path: record.file, message: 'This is not a session of opencode’s, and was left out.' }
      // A subagent's is read with its conversation.
      if (session.parentID !== undefined) return []
      const archived = session.time.archived !== undefined
      const rows = store.stampOf && { id: session.id, stamp: () => stamp(session) }
      return { path, files: [], bytes, archived, rows, read: ({ signal }) => read(session, signal) }
    })
  } finally {
    store.close()
  }
}

const opening = z.object({ session: opencodeSession })

export const opencodeSource: HistorySource = {
  agent: 'opencode_local',
  recordName: 'a record of opencode’s',
  format: opencodeHistoryFormat,
  home: { variable: 'XDG_DATA_HOME', fallback: '.local/share', inner: 'opencode' },
  folders: ['opencode.db', 'storage'],
  recognises: (value) => opening.safeParse(value).success,
  openConversation: () => () => readerOf(tellOpencode),
}
