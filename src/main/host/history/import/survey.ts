import { win32 } from 'node:path'
import type { Finding } from '#core/contract/history.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { TITLE_CHARS } from '#core/session/title.ts'
import { oneLine } from '#core/text.ts'
import type { Parser } from '#core/transcript/entry.ts'
import { readJsonRecords } from './json-file.ts'
import { keyOf } from './record-keys.ts'
import type { Candidate, HistorySource, RecordFacts } from './source.ts'
import { SOURCES, unsupportedHistory } from './sources.ts'

/** A title and a folder come early or not at all, and so does the first record of a file that is history. */
const SURVEY_RECORDS = 2000
/** A command such as `/model` says nothing about the work, so it is a title only for want of a message. */
const COMMAND = /^(?:\/[\w:-]+(?: \S+)?$|!)/
/** Tools that drive an agent put elements of their own before the user's words. No HTML tag has such a name. */
const LEADING_ELEMENTS = /^(?:\s*<([a-z]+[_-][\w-]+)>.*?<\/\1>)+\s*/s

export interface Conversation extends Candidate {
  source: HistorySource
  title: string
  /** Its first record's key, which names it in a copy that has no id. */
  firstKey: string
  startedAt?: number
  /** It is a subagent's or a review's, and the conversation that started it was not found. */
  isOrphan?: boolean
  /** It lies where an agent looks for it: in the folder of `account`, or else in that of the default one. */
  isInAgentsFolder?: boolean
  account?: string
}

/** Why a candidate is no conversation. With nothing set, it is simply something else. */
export interface Refusal {
  unsupported?: string
  damage?: Finding
  /** The damage is only that the file is empty. */
  isEmpty?: boolean
  ofSubagent?: boolean
}

/** The log stores times from 1970 on. */
export const usableTime = (ts: number | undefined) => (ts !== undefined && ts > 0 ? ts : undefined)

/** The history may come from another system. Windows' rule takes both kinds of path. */
const absolute = (folder: string | undefined) => (folder && win32.isAbsolute(folder) ? folder : undefined)

function promptIn(parser: Parser, line: string): string {
  const prompt = parser.parse(line, 'stdout', new Date().toISOString()).find(({ kind }) => kind === 'user')
  if (prompt?.kind !== 'user') return ''
  return oneLine(prompt.text.replace(LEADING_ELEMENTS, '') || prompt.text, TITLE_CHARS)
}

/** A candidate whose source has been recognised. */
interface Started {
  found: Conversation
  read(record: unknown): RecordFacts | undefined
  parser: Parser
}

function begin(candidate: Candidate, source: HistorySource): Started {
  const about = { ...candidate, folder: absolute(candidate.folder), ...source.aboutFile?.(candidate.path) }
  const found: Conversation = { ...about, source, title: '', firstKey: '' }
  return { found, read: source.openConversation()(), parser: source.format.createParser() }
}

async function standsAlone({ source, path }: Conversation, { standsAloneWithout }: RecordFacts): Promise<boolean> {
  const neighbours = standsAloneWithout && (await source.findSubagents?.(path))
  return neighbours !== undefined && standsAloneWithout !== undefined && !(await neighbours.find(standsAloneWithout))
}

/** Reads the start of a candidate, for what a session needs before its first line is stored. */
export async function survey(candidate: Candidate, signal: AbortSignal): Promise<Result<Conversation, Refusal>> {
  let reading: Started | undefined
  let damaged: Refusal | undefined
  let ofSubagent: boolean | undefined
  let seen = 0

  for await (const record of candidate.read?.({ signal }) ?? readJsonRecords(candidate.files, signal)) {
    if (++seen > SURVEY_RECORDS) break
    if ('problem' in record) {
      damaged ??= { damage: { path: record.file, line: record.line, message: record.problem }, isEmpty: record.isEmpty }
      continue
    }
    if (!reading) {
      const source = SOURCES.find(({ recognises }) => recognises(record.value))
      const unsupported = source ? undefined : unsupportedHistory(record.value)
      if (unsupported) return fail({ unsupported })
      if (source?.takeUp && !candidate.read) return survey(await source.takeUp(candidate), signal)
      reading = source && begin(candidate, source)
    }
    const facts = 'subagent' in record && record.subagent ? undefined : reading?.read(record.value)
    if (!reading || !facts) continue
    const { found, parser } = reading
    if (ofSubagent === undefined && facts.ofSubagent && !(await standsAlone(found, facts)))
      return fail({ ofSubagent: true })
    ofSubagent ??= facts.ofSubagent
    found.isOrphan = ofSubagent
    const prompt = promptIn(parser, record.text)
    if (prompt && (!found.title || (COMMAND.test(found.title) && !COMMAND.test(prompt)))) found.title = prompt
    found.firstKey ||= keyOf(facts, record.text)
    found.startedAt ??= usableTime(facts.ts)
    found.nativeId ??= facts.nativeId
    found.folder ??= absolute(facts.folder)
    if (found.title && !COMMAND.test(found.title) && found.folder && found.startedAt) break
  }
  return reading ? ok(reading.found) : fail(damaged ?? {})
}
