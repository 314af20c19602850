import { enclose } from '#adapters/history-line.ts'
import type { Finding, ImportedSession } from '#core/contract/history.ts'
import { ok, type Result } from '#core/result.ts'
import { dayOf } from '#core/usage/usage.ts'
import type { RunOutline } from '../../store/engine.ts'
import { BLOCK_BYTES, packLines } from '../../store/log-codec.ts'
import type { ImportTarget, TargetSession } from './import-target.ts'
import { recall, wasUp } from './recall.ts'
import { type KnownRecords, openKnownRecords } from './record-keys.ts'
import { type Reading, recordsOf } from './records.ts'
import { type Batch, createSessionWriter, emptyBatch, findSession } from './session-writer.ts'
import { createStamps } from './stamps.ts'
import { type Conversation, usableTime } from './survey.ts'

/** Records that show nothing are held until one that is shown comes, up to this size. */
const HELD_CHARS = 16 * BLOCK_BYTES

/** Batches are read while others are stored, so that neither thread waits. A live session may wait for this many. */
const BATCHES_AHEAD = 3

const UNREADABLE_TIME =
  'This time is not in the form 2026-03-04T10:00:00, or is before 1970. ' +
  'Such records were imported with a neighbour’s time, or else the present.'

const ORPHAN = 'It is a review or a subagent that is linked to no conversation here, so it is a session of its own.'

export type ImportContext = ImportTarget & Omit<Reading, 'onSubagent'>

/** What the session has already, and a count of the records that turn out to be among it. */
interface Memory {
  records: KnownRecords
  runs: RunOutline[]
  matched: number
}

/** The records that the session does not have, a block of the log at a time. */
async function* newBatches(found: Conversation, memory: Memory, reading: Reading): AsyncGenerator<Batch> {
  let ts = found.startedAt ?? Date.now()
  let batch = emptyBatch()
  let size = 0
  const names = new Set<string>()
  let isWorthStoring = false
  let timesAreSound = true

  for await (const { file, line, text, facts, subagent } of recordsOf(found, reading)) {
    // A stop has cut a subagent's file short, and what follows it must not be stored before the rest of that.
    if (reading.signal.aborted) return
    ts = usableTime(facts.ts) ?? ts
    if (facts.name !== undefined && !subagent) {
      names.delete(facts.name)
      names.add(facts.name)
    }
    if ((!facts.foreign && wasUp(memory.runs, ts)) || !memory.records.isNew(facts, text, subagent?.id)) {
      memory.matched++
      continue
    }
    if (timesAreSound && facts.ts !== undefined && facts.ts !== ts) {
      timesAreSound = false
      reading.onFinding({ path: file, line, message: UNREADABLE_TIME })
    }
    batch.lines.push({ stream: 'stdout', ts, text: subagent ? enclose(subagent, text) : text })
    const { spent, model, call } = facts
    if (spent) batch.spends.push({ ...spent, day: dayOf(ts), model, calls: call === undefined ? undefined : [call] })
    if (facts.shown) batch.newest = Math.max(batch.newest ?? 0, ts)
    isWorthStoring ||= facts.shown || facts.unknown !== undefined
    size += text.length
    if (size < (isWorthStoring ? BLOCK_BYTES : HELD_CHARS)) continue
    isWorthStoring = true
    yield { ...batch, packed: await packLines(batch.lines) }
    batch = emptyBatch()
    size = 0
  }
  if (!reading.signal.aborted) yield { ...(isWorthStoring ? batch : emptyBatch()), names: [...names] }
}

async function copy(found: Conversation, known: TargetSession | undefined, memory: Memory, context: ImportContext) {
  const writer = createSessionWriter(context, found, known && { session: known, runs: memory.runs.length })
  const stamps = createStamps(found)
  let isClean = true
  const onFinding = (finding: Finding) => {
    isClean = false
    context.onFinding(finding)
  }
  let added = 0
  const writing: Promise<Result<void>>[] = []
  let written: Result<void> = ok()
  try {
    await stamps.take(found.path)
    for await (const batch of newBatches(found, memory, { ...context, onFinding, onSubagent: stamps.take })) {
      writing.push(writer.append(batch))
      // The first batch opens the run, so no other may pass it.
      if (added === 0 || writing.length > BATCHES_AHEAD) written = (await writing.shift()) ?? written
      added += batch.lines.length
      if (!written.ok) break
    }
  } finally {
    const rest = await Promise.all(writing)
    written = [written, ...rest].find((each) => !each.ok) ?? written
    await writer.end()
  }
  if (!written.ok) return written
  const session = writer.session()
  if (session && isClean && !context.signal.aborted) {
    await context.store.write(...stamps.saving(session.view().id, added + memory.matched))
  }
  return ok({ session, added })
}

export function describeImport(
  session: TargetSession,
  outcome: Omit<ImportedSession, 'id' | 'title' | 'agent' | 'folder'>,
) {
  const { id, title, agent, folder } = session.view()
  return { id, title, agent, folder, ...outcome } satisfies ImportedSession
}

/** Adds what is new in a conversation to its session. `undefined` if it has none: nothing was said, or it was stopped. */
export async function importConversation(
  found: Conversation,
  context: ImportContext,
): Promise<Result<ImportedSession | undefined>> {
  const known = await findSession(context, found)
  if (!known.ok) return known
  const before = known.value?.view()
  if (before) await context.store.settled()
  const runs = before ? await context.store.read('outline', before.id) : ok([])
  if (!runs.ok) return runs

  const memory: Memory = { records: openKnownRecords(), runs: runs.value, matched: 0 }
  try {
    const had = before && { session: before.id, runs: runs.value, source: found.source }
    const recalled = had ? await recall(memory.records, had, context) : ok()
    if (!recalled.ok) return recalled
    const copied = await copy(found, known.value, memory, context)
    if (!copied.ok) return copied
    const { session, added } = copied.value
    if (!session) return ok(undefined)
    const ofKnownSession = added > 0 ? 'updated' : 'unchanged'
    const status = before ? ofKnownSession : 'created'
    const notes = [
      found.isOrphan && ORPHAN,
      !found.folder && `Its records name no folder, so its folder is ${session.view().folder}.`,
    ]
    const note = (!before && notes.filter(Boolean).join(' ')) || undefined
    return ok(describeImport(session, { path: found.path, status, added, known: memory.matched, note }))
  } finally {
    memory.records.close()
  }
}
