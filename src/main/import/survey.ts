import { win32 } from 'node:path'
import { fail, ok, type Result } from '#core/result.ts'
import { oneLine } from '#core/text.ts'
import { TITLE_CHARS } from '../sessions/session.ts'
import { readJsonRecords } from './json-file.ts'
import { createKeyMaker } from './record-keys.ts'
import type { Finding } from './report.ts'
import type { Candidate, HistorySource } from './source.ts'
import { SOURCES, unsupportedHistory } from './sources.ts'

/** A title and a folder come early or not at all, and so does the first record of a file that is history. */
const SURVEY_RECORDS = 2000

export interface Conversation extends Candidate {
  source: HistorySource
  /** Its first record's key, which names it in a copy that has no id. */
  firstKey: string
  startedAt?: number
}

/** Why a candidate is no conversation: it is a history that has no source, it is damaged, or it is something else. */
export interface Refusal {
  unsupported?: string
  damage?: Finding
}

/** The log stores times from 1970 on. */
export const usableTime = (ts: number | undefined) => (ts !== undefined && ts > 0 ? ts : undefined)

/** The history may come from another system. Windows' rule takes both kinds of path. */
const absolute = (folder: string | undefined) => (folder && win32.isAbsolute(folder) ? folder : undefined)

/** Reads the start of a candidate, for what a session needs before its first line is stored. */
export async function survey(candidate: Candidate, signal: AbortSignal): Promise<Result<Conversation, Refusal>> {
  let readers = SOURCES.map((source) => ({ source, read: source.createReader() }))
  let found: Conversation | undefined
  let damage: Finding | undefined
  let seen = 0

  for await (const record of readJsonRecords(candidate.files, signal)) {
    if (++seen > SURVEY_RECORDS) break
    if ('problem' in record) {
      damage ??= { path: record.file, line: record.line, message: record.problem }
      continue
    }
    const reading = readers.map((reader) => ({ reader, facts: reader.read(record.value) })).find(({ facts }) => facts)
    if (!reading?.facts) {
      const unsupported = found ? undefined : unsupportedHistory(record.value)
      if (unsupported) return fail({ unsupported })
      continue
    }
    const { reader, facts } = reading
    readers = [reader]
    found ??= {
      ...candidate,
      folder: absolute(candidate.folder),
      source: reader.source,
      firstKey: createKeyMaker()(facts, record.text),
    }
    found.startedAt ??= usableTime(facts.ts)
    found.nativeId ??= facts.nativeId
    found.folder ??= absolute(facts.folder)
    found.title ||= oneLine(facts.title ?? '', TITLE_CHARS)
    if (found.title && found.folder && found.startedAt) break
  }
  return found ? ok(found) : fail({ damage })
}
