import { readFile, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { timeOf } from '#adapters/history-line.ts'
import { amount, maybe, maybeText } from '#adapters/lenient.ts'
import { type Event, readEvent, readJson } from '#adapters/openhands/events.ts'
import { openHandsFormat } from '#adapters/openhands/parser.ts'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { addUsage, NO_USAGE } from '#core/session/session.ts'
import { decodeLeniently } from '../../../system/files/text-file.ts'
import type { About, Candidate, HistorySource, RecordFacts } from './source.ts'

export const EVENTS_FOLDER = 'events'
/** The index has five digits or more. A downloaded conversation has underscores for the hyphens. */
const EVENT_FILE = /^event[-_](\d+)[-_].*\.json$/i
/** A conversation's folder is named by its id, usually without the hyphens. */
const UUID = /^([\da-f]{8})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{12})$/i

const tokens = z.object({ prompt_tokens: amount, completion_tokens: amount, cache_read_tokens: amount })
const metrics = z.object({ accumulated_cost: amount, accumulated_token_usage: maybe(tokens) })
const conversationState = z.object({
  id: maybeText,
  workspace: maybe(z.object({ working_dir: maybeText })),
  stats: maybe(z.object({ usage_to_metrics: z.record(z.string(), metrics) })),
})
const commandResult = z.object({ metadata: z.object({ working_dir: z.string() }) })

export const isEventFile = (path: string): boolean => EVENT_FILE.test(basename(path))

function canonicalId(name: string | undefined): string | undefined {
  return name === undefined ? undefined : UUID.exec(name)?.slice(1).join('-').toLowerCase()
}

function aboutState(value: unknown): About {
  const { id, workspace, stats } = conversationState.safeParse(value).data ?? {}
  const spent = Object.values(stats?.usage_to_metrics ?? {}).map(({ accumulated_cost, accumulated_token_usage }) => {
    const { prompt_tokens = 0, completion_tokens = 0, cache_read_tokens = 0 } = accumulated_token_usage ?? {}
    return {
      inputTokens: Math.max(0, prompt_tokens - cache_read_tokens),
      outputTokens: completion_tokens,
      cachedTokens: cache_read_tokens,
      costUsd: accumulated_cost,
    }
  })
  return {
    nativeId: canonicalId(id) ?? (id || undefined),
    folder: workspace?.working_dir,
    usage: stats && spent.reduce(addUsage, NO_USAGE),
  }
}

/** The file also holds the agent's settings and may hold keys, so nothing else of it is kept. */
async function readBaseState(folder: string): Promise<About> {
  const file = join(folder, 'base_state.json')
  try {
    const stats = await stat(file)
    return stats.isFile() && stats.size <= MAX_LINE_BYTES
      ? aboutState(readJson(decodeLeniently(await readFile(file))))
      : {}
  } catch {
    return {}
  }
}

/** The conversation that these event files of one folder belong to. */
export async function conversationIn(folder: string, names: string[]): Promise<Candidate> {
  const path = basename(folder).toLowerCase() === EVENTS_FOLDER ? dirname(folder) : folder
  const state = await readBaseState(path)
  const files = names
    .map((name) => ({ name, index: Number(EVENT_FILE.exec(name)?.[1]) }))
    .sort((a, b) => a.index - b.index || a.name.localeCompare(b.name))
    .map(({ name }) => join(folder, name))
  return { ...state, nativeId: state.nativeId ?? canonicalId(basename(path)), path, files }
}

function aboutEvent(event: Event): About {
  switch (event.kind) {
    case 'ObservationEvent':
      return { folder: commandResult.safeParse(event.observation).data?.metadata.working_dir }
    case 'ConversationStateUpdateEvent':
      return event.key === 'full_state' ? aboutState(event.value) : {}
    default:
      return {}
  }
}

function readRecord(value: unknown): RecordFacts | undefined {
  const event = readEvent(value)
  if (!event) return undefined
  const { kind, id, timestamp = '' } = event
  // Scripts that write events reuse ids, and a different event must not be taken for a repeat.
  const key = id ? `${id} ${kind} ${timestamp}` : undefined
  return { ...aboutEvent(event), key, ts: timeOf(timestamp), shown: true, foreign: true }
}

export const openHandsSource: HistorySource = {
  agent: 'openhands_local',
  recordName: 'an OpenHands event',
  format: openHandsFormat,
  recognises: (value) => readEvent(value) !== undefined,
  openConversation: () => () => readRecord,
}
