import { glob } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { z } from 'zod'
import { codexHistoryFormat } from '#adapters/codex/history.ts'
import { type CopyDetector, createCopyDetectors } from '#adapters/codex/history-forks.ts'
import {
  createHistoryMeter,
  type HistoryRecord,
  historyRecord,
  liveItem,
  spawnedBy,
} from '#adapters/codex/history-records.ts'
import { ownTerminal } from '#adapters/codex/own-terminal.ts'
import { timeOf } from '#adapters/history-line.ts'
import { anything, maybeNumber, maybeText } from '#adapters/lenient.ts'
import type { HistorySource, RecordFacts, RecordReader, Subagents } from './source.ts'

const ARCHIVE_FOLDER = 'archived_sessions'
const DAY_FOLDER = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/
/** An id goes into a pattern. */
const PLAIN_ID = /^[\w-]+$/

const KINDS = new Set([
  ...['session_meta', 'event_msg', 'response_item', 'turn_context', 'compacted', 'token_usage_record', 'world_state'],
  ...['inter_agent_communication', 'inter_agent_communication_metadata'],
])

const envelope = z.object({
  type: z.string(),
  timestamp: anything,
  ordinal: maybeNumber,
  payload: z.object({ cwd: maybeText, model: maybeText }),
})

const spawned = z.object({ thread_spawn: z.object({ parent_thread_id: z.string() }) })

function aboutRecord(record: HistoryRecord): Partial<RecordFacts> {
  if (record.type === 'session_meta') {
    const { id, parent_thread_id, source } = record.payload
    const parent = parent_thread_id ?? spawned.safeParse(source?.subagent).data?.thread_spawn.parent_thread_id
    // Codex also has helpers of its own, which compact a conversation or judge a request.
    const isUsersWork = source?.subagent === 'review' || spawned.safeParse(source?.subagent).success
    const ofSubagent = parent !== undefined || source?.subagent !== undefined
    return { nativeId: id, ofSubagent, ...(isUsersWork && { standsAloneWithout: { id: parent } }) }
  }
  if (record.type === 'response_item' && record.ordinal === undefined) {
    const id = spawnedBy(record.payload)
    return { shown: true, after: id === undefined ? [] : [{ id }] }
  }
  if (record.type !== 'event_msg') return {}
  if (record.payload.type === 'thread_name_updated') return { name: record.payload.thread_name }
  if (record.payload.type !== 'item_completed') return { shown: record.payload.type !== 'token_count' }
  const item = liveItem(record.payload.item)
  if (!item) return { unknown: record.payload.item.type }
  if (item.type === 'subAgentActivity') return { shown: true, after: [{ id: item.agentThreadId }] }
  const called = item.type === 'tool' && item.tool.type === 'collabAgentToolCall' ? item.tool.receiverThreadIds : []
  return { shown: true, after: called.map((id) => ({ id })) }
}

function createReader(isCopy: CopyDetector): RecordReader {
  const meter = createHistoryMeter()
  let model: string | undefined

  return (value) => {
    const read = envelope.safeParse(value).data
    if (!read) return undefined
    const { type, ordinal, timestamp } = read
    if (type === 'turn_context') model = read.payload.model
    const record = historyRecord.safeParse(value).data
    const spent = record && meter(record)
    const copied = record !== undefined && isCopy(record)
    return {
      // A fork numbers its records as its original does.
      key: ordinal === undefined ? undefined : `${ordinal} ${timestamp}`,
      ts: timeOf(timestamp),
      folder: type === 'session_meta' || type === 'turn_context' ? read.payload.cwd : undefined,
      shown: false,
      unknown: KINDS.has(type) ? undefined : type,
      spent,
      model,
      ...(record && aboutRecord(record)),
      // Its original has counted it, and has the subagents that it started.
      ...(copied && { spent: undefined, after: undefined }),
    }
  }
}

/** A subagent's file is named by its id, and lies in the folder of the day on which it started. */
async function findSubagents(conversation: string): Promise<Subagents> {
  const folder = dirname(conversation)
  const places = [{ cwd: folder, inside: '' }]
  if (DAY_FOLDER.test(folder)) places.push({ cwd: resolve(folder, '../../..'), inside: '*/*/*/' })

  return {
    listed: [],
    async find({ id = '' }) {
      for (const { cwd, inside } of PLAIN_ID.test(id) ? places : []) {
        const [name] = await Array.fromAsync(glob(`${inside}rollout-*-${id}.jsonl{,.zst}`, { cwd }))
        if (name !== undefined) return { id, file: join(cwd, name) }
      }
      return undefined
    },
  }
}

export const codexSource: HistorySource = {
  agent: 'codex_local',
  recordName: 'a Codex record',
  format: codexHistoryFormat,
  home: ownTerminal.history.home,
  folders: ['sessions', ARCHIVE_FOLDER],
  recognises: (value) => KINDS.has(envelope.safeParse(value).data?.type ?? ''),
  openConversation() {
    const newCopyDetector = createCopyDetectors()
    return () => createReader(newCopyDetector())
  },
  findSubagents,
  aboutFile: (file) => ({ archived: basename(dirname(file)) === ARCHIVE_FOLDER }),
}
