import type { SubagentLink } from '#adapters/history-line.ts'
import type { Finding } from '#core/contract/history.ts'
import { oneLine } from '#core/text.ts'
import { readJsonRecords } from './json-file.ts'
import type { Mention, OwnRecord, RecordFacts, SubagentFile } from './source.ts'
import type { Conversation } from './survey.ts'

/** A record's kind is the file's own text, and is quoted in a one-line finding. */
const KIND_CHARS = 60

export interface HistoryRecord {
  file: string
  line?: number
  text: string
  facts: RecordFacts
  subagent?: SubagentLink
}

export interface Reading {
  signal: AbortSignal
  onFinding(finding: Finding): void
  /** More of the conversation's own files has been read. */
  onBytes(count: number): void
  /** A subagent's file is about to be read. */
  onSubagent(file: string): Promise<void>
}

/** A conversation's records in order, with each subagent's at the place where it was started. */
export async function* recordsOf(
  { source, path, files, read: readOwn }: Conversation,
  reading: Reading,
): AsyncGenerator<HistoryRecord> {
  const { signal, onFinding } = reading
  const subagents = await source.findSubagents?.(path)
  const newReader = source.openConversation()
  const entered = new Set<string>()
  const unknownKinds = new Set<string>()

  async function* enter(subagent: SubagentFile): AsyncGenerator<HistoryRecord> {
    if (entered.has(subagent.id) || files.includes(subagent.file)) return
    entered.add(subagent.id)
    await reading.onSubagent(subagent.file)
    yield* recordsIn(readJsonRecords([subagent.file], signal), subagent)
  }

  async function* mentioned(mentions: Mention[]): AsyncGenerator<HistoryRecord> {
    for (const mention of mentions) {
      const subagent = entered.has(mention.id ?? '') ? undefined : await subagents?.find(mention)
      if (subagent) yield* enter(subagent)
    }
  }

  async function* recordsIn(records: AsyncIterable<OwnRecord>, whose?: SubagentLink): AsyncGenerator<HistoryRecord> {
    const read = newReader()
    for await (const record of records) {
      const { file, line, subagent = whose } = record
      const facts = 'value' in record ? read(record.value) : undefined
      if ('problem' in record || !facts) {
        const message = 'problem' in record ? record.problem : `This is not ${source.recordName}, and was left out.`
        onFinding({ path: file, line, message })
        continue
      }
      if (facts.unknown !== undefined && !unknownKinds.has(facts.unknown)) {
        unknownKinds.add(facts.unknown)
        const kind = oneLine(facts.unknown, KIND_CHARS)
        onFinding({
          path: file,
          line,
          message: `Signalbox cannot show this “${kind}” record. The raw log has it, and any like it.`,
        })
      }
      if (facts.before?.length) yield* mentioned(facts.before)
      yield { file, line, text: record.text, facts, subagent }
      if (facts.after?.length) yield* mentioned(facts.after)
    }
  }

  yield* recordsIn(readOwn?.(reading) ?? readJsonRecords(files, signal, reading.onBytes))
  // One that is still at work, or was killed, has no result to mention it.
  for (const subagent of subagents?.listed ?? []) yield* enter(subagent)
}
