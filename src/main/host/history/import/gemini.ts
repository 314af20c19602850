import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { geminiHeader, geminiHistoryFormat, tellGemini } from '#adapters/gemini/history.ts'
import type { SubagentLink } from '#adapters/history-line.ts'
import { listOf, maybe } from '#adapters/lenient.ts'
import { isRecord, parseJson } from '#core/json.ts'
import { decodeLeniently } from '../../../system/files/text-file.ts'
import { type JsonRecord, readJsonRecords } from './json-file.ts'
import type { HistorySource, OwnReading, OwnRecord } from './source.ts'
import { readerOf, recordAt } from './told-source.ts'

/** Older releases kept a conversation as one object, in a file with such a name. */
export const OLDER_CHAT = /^session-\d{4}-.*\.json$/i

/** Ids become parts of a path. */
const plainName = z.string().regex(/^[\w-]+$/)
const delegation = z.object({ id: z.string(), agentId: plainName })
const message = z.looseObject({ id: z.string(), type: z.string(), toolCalls: listOf(z.looseObject({})) })
const withMessages = z.looseObject({ messages: listOf(z.unknown()) })
const projects = z.object({ projects: z.record(z.string(), z.unknown()) })
const metadataChange = z.object({ $set: z.looseObject({ summary: maybe(z.string()) }) })

/** The messages of a turn, each in its last form: Gemini writes one again whenever it changes. */
type Held = Map<string, { at: JsonRecord; message: z.infer<typeof message> }>

const isPrompt = (value: unknown) => tellGemini(value)?.happenings.some(({ kind }) => kind === 'prompt') === true

/** The header, the messages and the new name that a line holds. `isCopy`: it repeats the whole conversation. */
function* contentsOf(record: JsonRecord & { value: unknown }): Generator<{ record: JsonRecord; isCopy?: boolean }> {
  const { value } = record
  // A patch changes what the model is sent, and not what the user saw.
  if (isRecord(value) && '$patch' in value) return
  const change = metadataChange.safeParse(value).data?.$set
  const header = geminiHeader.safeParse(value).data
  if (!change && !header) return yield { record }
  if (header) yield { record: recordAt(record, header) }
  if (change?.summary) yield { record: recordAt(record, { $set: { summary: change.summary } }) }
  for (const each of withMessages.parse(change ?? value).messages) {
    if (isRecord(each)) yield { record: recordAt(record, each), isCopy: true }
  }
}

/** A conversation's records, with each message once, each call of a tool after it, and subagents inside their calls. */
async function* settledRecords(file: string, reading: OwnReading, subagent?: SubagentLink): AsyncGenerator<OwnRecord> {
  const held: Held = new Map()
  const seen = new Set<string>()
  let subagentFolder: string | undefined

  async function* callRecords(at: JsonRecord, toolCall: object): AsyncGenerator<OwnRecord> {
    yield { ...recordAt(at, { toolCall }), subagent }
    const { id: step, agentId: id } = delegation.safeParse(toolCall).data ?? {}
    const its = subagentFolder && id && join(subagentFolder, `${id}.jsonl`)
    if (its && !subagent && existsSync(its)) yield* settledRecords(its, { signal: reading.signal }, { id, step })
  }

  async function* release(): AsyncGenerator<OwnRecord> {
    for (const { at, message } of held.values()) {
      const { toolCalls, ...rest } = message
      yield { ...recordAt(at, rest), subagent }
      for (const toolCall of toolCalls) yield* callRecords(at, toolCall)
    }
    held.clear()
  }

  for await (const line of readJsonRecords([file], reading.signal, reading.onBytes)) {
    for (const { record, isCopy } of 'value' in line ? contentsOf(line) : [{ record: line, isCopy: false }]) {
      const value = 'value' in record ? record.value : undefined
      const read = message.safeParse(value).data
      if (!read) {
        const id = plainName.safeParse(geminiHeader.safeParse(value).data?.sessionId).data
        if (id) subagentFolder = join(dirname(file), id)
        if (isRecord(value) && '$rewindTo' in value) yield* release()
        yield { ...record, subagent }
      } else if (!seen.has(read.id) || (held.has(read.id) && !isCopy)) {
        if (!seen.has(read.id) && isPrompt(read)) yield* release()
        seen.add(read.id)
        held.set(read.id, { at: record, message: read })
      }
    }
  }
  if (!reading.signal.aborted) yield* release()
}

const textAt = (file: string) => readFile(file).then(decodeLeniently, () => '')

/** Gemini's folder for a project has the project's path in a file or, from older releases, its hash as a name. */
async function projectOf(chat: string): Promise<string | undefined> {
  const own = dirname(dirname(chat))
  const named = (await textAt(join(own, '.project_root'))).trim()
  if (named) return named
  const known = projects.safeParse(parseJson(await textAt(join(own, '../../projects.json')))).data?.projects ?? {}
  return Object.keys(known).find((path) => hash('sha256', path) === basename(own))
}

const readRecord = readerOf(tellGemini)

export const geminiSource: HistorySource = {
  agent: 'gemini_local',
  recordName: 'a record of Gemini’s',
  format: geminiHistoryFormat,
  home: { variable: 'GEMINI_CLI_HOME', fallback: '', inner: '.gemini' },
  folders: ['tmp'],
  recognises: (value) => geminiHeader.safeParse(value).success,

  openConversation: () => () => (value) => {
    const facts = readRecord(value)
    return facts?.nativeId && geminiHeader.parse(value).kind === 'subagent' ? { ...facts, ofSubagent: true } : facts
  },

  async takeUp(candidate) {
    const { path } = candidate
    return { ...candidate, folder: await projectOf(path), read: (reading) => settledRecords(path, reading) }
  },
}
