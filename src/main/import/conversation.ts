import { parseJson } from '#core/json.ts'
import type { LogLine } from '#core/log.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Session } from '../sessions/session.ts'
import type { Store } from '../store/store.ts'
import { readJsonRecords } from './json-file.ts'
import { createKeyMaker, type KeySet, openKeySet } from './record-keys.ts'
import type { Finding, ImportedSession } from './report.ts'
import { createSessionWriter, findSession, type ImportServices } from './session-writer.ts'
import type { HistorySource, RecordFacts } from './source.ts'
import { type Conversation, usableTime } from './survey.ts'

/**
 * A batch is sent at these sizes, in characters. Small ones keep live sessions quick. But an import that is killed goes
 * on in a new run, which knows nothing of the last one's turn or step, so a batch grows rather than end inside one.
 */
const BATCH_CHARS: Record<RecordFacts['within'], number> = { nothing: 256_000, turn: 1_000_000, step: 4_000_000 }

const UNREADABLE_TIME =
  'This time is not in the form 2026-03-04T10:00:00, or is before 1970. ' +
  'Such records were imported with a neighbour’s time, or else the present.'

export interface ImportContext extends ImportServices {
  signal: AbortSignal
  onFinding(finding: Finding): void
}

/** The log itself says what has been imported, so nothing can get out of step with it, whenever a kill comes. */
async function recallKeys(store: Store, session: string, source: HistorySource, keys: KeySet, signal: AbortSignal) {
  const read = source.createReader()
  const keyOf = createKeyMaker()
  for (let from: number | undefined = 0; from !== undefined && !signal.aborted; ) {
    const block: Result<{ lines: string[]; next?: number }> = await store.read('outputBlock', session, from)
    if (!block.ok) return block
    for (const text of block.value.lines) {
      const facts = read(parseJson(text))
      if (facts) keys.add(keyOf(facts, text))
    }
    from = block.value.next
  }
  return ok()
}

/** The conversation's records that are not among the keys, in batches. */
async function* newLines(found: Conversation, keys: KeySet, tally: { known: number }, context: ImportContext) {
  const read = found.source.createReader()
  const keyOf = createKeyMaker()
  let ts = found.startedAt ?? Date.now()
  let batch: LogLine[] = []
  let size = 0
  let timesAreSound = true

  for await (const record of readJsonRecords(found.files, context.signal)) {
    const facts = 'value' in record ? read(record.value) : undefined
    if ('problem' in record || !facts) {
      const message = 'problem' in record ? record.problem : `This is not ${found.source.recordName}, and was left out.`
      context.onFinding({ path: record.file, line: record.line, message })
      continue
    }
    ts = usableTime(facts.ts) ?? ts
    if (!keys.add(keyOf(facts, record.text))) {
      tally.known++
      continue
    }
    if (timesAreSound && facts.ts !== undefined && facts.ts !== ts) {
      timesAreSound = false
      context.onFinding({ path: record.file, line: record.line, message: UNREADABLE_TIME })
    }
    batch.push({ stream: 'stdout', ts, text: record.text })
    size += record.text.length
    if (size < BATCH_CHARS[facts.within]) continue
    yield batch
    batch = []
    size = 0
  }
  if (!context.signal.aborted) yield batch
}

async function copy(found: Conversation, known: Session | undefined, keys: KeySet, context: ImportContext) {
  const writer = createSessionWriter(context, found, known)
  const tally = { added: 0, known: 0 }
  let writing: Promise<Result<void>> = Promise.resolve(ok())
  try {
    // One batch is stored while the next is read, and no more are held.
    for await (const lines of newLines(found, keys, tally, context)) {
      if (!(await writing).ok) break
      writing = writer.append(lines)
      tally.added += lines.length
    }
  } finally {
    await writer.end()
  }
  const written = await writing
  return written.ok ? ok({ ...tally, session: writer.session() }) : written
}

/** Adds what is new in a conversation to its session. `undefined` if it was stopped before there was one. */
export async function importConversation(
  found: Conversation,
  context: ImportContext,
): Promise<Result<ImportedSession | undefined>> {
  const known = await findSession(context, found)
  if (!known.ok) return known
  const before = known.value?.view()
  if (before && before.status !== 'idle' && before.status !== 'failed') {
    return fail(`Its session, ${before.id}, is at work. Import it again when that has finished.`)
  }
  // An agent that waits for a prompt still has its run open.
  await known.value?.close('idle')

  const keys = openKeySet()
  try {
    const recalled = before ? await recallKeys(context.store, before.id, found.source, keys, context.signal) : ok()
    const copied = recalled.ok ? await copy(found, known.value, keys, context) : recalled
    if (!copied.ok) return copied
    const { session, ...tally } = copied.value
    if (!session) return ok(undefined)
    const { id, title, agent, folder } = session.view()
    const status = !before ? 'created' : tally.added > 0 ? 'updated' : 'unchanged'
    const note = before || found.folder ? undefined : `Its records name no folder, so its folder is ${folder}.`
    return ok({ id, title, agent, folder, path: found.path, status, ...tally, note })
  } finally {
    keys.close()
  }
}
