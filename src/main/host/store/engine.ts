import type { DatabaseSync } from 'node:sqlite'
import { formatOf } from '#adapters/registry.ts'
import type { Anchor } from '#core/contract/contract.ts'
import type { ConsoleRecord, LogLine } from '#core/log.ts'
import { messageOf } from '#core/result.ts'
import type { Prompt, SessionRecord } from '#core/session/session.ts'
import type { ItemId, ItemPatch } from '#core/transcript/item.ts'
import { isStorageFailure, savepoint, transaction } from './database.ts'
import { createDecisionTable } from './decision-table.ts'
import { createItemTable } from './item-table.ts'
import { createLayers } from './layers.ts'
import { createLogTable } from './log-table.ts'
import { createSearches } from './search/searches.ts'
import { type Alias, createSessionTable, type DraftPart } from './session-table.ts'
import { createStateTable } from './state-table.ts'
import { createStatements } from './statements.ts'
import { createTranscripts } from './transcripts.ts'
import { createUpkeep } from './upkeep.ts'
import { measureUsage } from './usage.ts'

export type Write =
  | { op: 'session'; record: Omit<SessionRecord, 'queue'> }
  | { op: 'queue'; session: string; queue: Prompt[] }
  | { op: 'draft'; session: string; text: string; part?: DraftPart }
  | { op: 'delete'; session: string }
  | { op: 'alias'; alias: Alias }
  | { op: 'begin-run' | 'resume-run'; session: string; format: string }
  /** `packed` is the same lines from `packLines`. */
  | { op: 'append'; session: string; lines: LogLine[]; packed?: Uint8Array }
  | { op: 'end-run'; session: string; exit: ConsoleRecord & { type: 'exit' }; ts: number }
  | { op: 'state'; key: string; value: string }

/** For each session whose log grew, how its items changed; `null` if that is not known. */
export type Committed = Map<string, ItemPatch[] | null>

/** A write that the database can never take, and why. */
export interface Refusal {
  write: Write['op']
  cause: string
}

export interface RunOutline {
  format: string
  first: number
  end: number
  since?: number
  until?: number
}

const sessionsOf = (writes: Write[]) => writes.flatMap((write) => ('session' in write ? write.session : []))

export type Engine = ReturnType<typeof createEngine>

/** Everything that the owner does with the database. It blocks, so it runs in the store's worker. */
export function createEngine(db: DatabaseSync) {
  const sql = createStatements(db)
  const sessions = createSessionTable(sql)
  const log = createLogTable(sql)
  const items = createItemTable(sql)
  const transcripts = createTranscripts(db, log, items)
  const decisions = createDecisionTable(db, sql)
  const state = createStateTable(sql)
  const layers = createLayers(db, sql, log)
  const view = (session: string, layered: boolean) => (layered && layers.view(session)) || transcripts.view(session)

  function apply(write: Write, committed: Committed): void {
    function report(session: string, patches: ItemPatch[]): void {
      const before = committed.get(session)
      if (before !== null) committed.set(session, (before ?? []).concat(patches))
    }
    switch (write.op) {
      case 'session':
        sessions.save(write.record)
        break
      case 'queue':
        sessions.saveQueue(write.session, write.queue)
        break
      case 'draft':
        sessions.saveDraft(write.session, write.text, write.part)
        break
      case 'delete':
        transcripts.forget(write.session)
        layers.forget(write.session)
        sessions.remove(write.session)
        break
      case 'begin-run':
        transcripts.begin(write.session, write.format)
        break
      case 'resume-run':
        transcripts.resume(write.session, write.format)
        layers.forget(write.session)
        committed.set(write.session, null)
        break
      case 'alias':
        sessions.saveAlias(write.alias)
        break
      case 'append':
        report(write.session, transcripts.append(write.session, write.lines, write.packed))
        decisions.add(write.session, write.lines)
        break
      case 'end-run':
        report(write.session, transcripts.end(write.session, write.exit, write.ts))
        break
      case 'state':
        state.set(write.key, write.value)
    }
  }

  /** All of the writes or none. A batch that is sent again, because its answer was lost, is applied once. */
  function applyBatch(batch: string, writes: Write[], applyOne = apply): Committed {
    if (state.get('batch') === batch) return new Map(sessionsOf(writes).map((session) => [session, null]))
    const committed: Committed = new Map()
    try {
      transaction(db, () => {
        for (const write of writes) applyOne(write, committed)
        state.set('batch', batch)
      })
    } catch (error) {
      for (const session of sessionsOf(writes)) transcripts.forget(session)
      throw error
    }
    return committed
  }

  return {
    /** All of the writes that are valid, or none if the disk fails. A batch holds those of many sessions. */
    commit(batch: string, writes: Write[]): { committed: Committed; refused: Refusal[] } {
      const refused: Refusal[] = []
      function applyIfValid(write: Write, committed: Committed): void {
        try {
          savepoint(db, () => apply(write, committed))
        } catch (error) {
          if (isStorageFailure(error)) throw error
          for (const session of sessionsOf([write])) transcripts.forget(session)
          refused.push({ write: write.op, cause: messageOf(error) })
        }
      }
      try {
        return { committed: applyBatch(batch, writes), refused }
      } catch (error) {
        if (isStorageFailure(error)) throw error
        // A savepoint for each write is slower, so only a batch that has failed gets them.
        return { committed: applyBatch(batch, writes, applyIfValid), refused }
      }
    },

    recover: () => transaction(db, transcripts.recover),
    close: () => db.close(),
    state: state.get,
    sessions: sessions.list,
    draft: sessions.draft,
    alias: sessions.alias,
    holderOf: sessions.holderOf,
    warmUp: transcripts.warmUp,
    rawPage: log.page,
    decisionPage: decisions.page,
    wholeLine: (session: string, position: number) => log.lineAt(session, position)?.text,

    /** A session's runs. Those of a process say when it was up, and have no `until` while it still is. */
    outline(session: string): RunOutline[] {
      const timeAt = (position: number) => log.lineAt(session, position)?.ts
      return log.runs(session).map(({ format, first, end }) => {
        const run = { format, first, end: end ?? log.length(session) }
        if (formatOf(format).imported) return run
        return { ...run, since: timeAt(first), until: end ? timeAt(end - 1) : undefined }
      })
    },

    /** The stdout lines of one block of the log, and where the next block starts if this was not past `to`. */
    outputBlock(session: string, from: number, to: number): { lines: string[]; next?: number } {
      const [block] = log.read(session, from, to)
      if (!block) return { lines: [] }
      return {
        lines: block.flatMap(({ stream, text }) => (stream === 'stdout' ? [text] : [])),
        next: from + block.length,
      }
    },

    itemPage: async (session: string, parent: ItemId | null, anchor: Anchor<ItemId>, layered = false) =>
      (await view(session, layered)).page(parent, anchor),
    wholeItem: async (session: string, id: ItemId, layered = false) => (await view(session, layered)).whole(id),
    plan: async (session: string, layered = false) => (await view(session, layered)).plan(),
    lastPrompt: async (session: string) => (await view(session, false)).lastPrompt(),
    advanceLayer: layers.advance,
    ...createSearches(db, sql, sessions.list, transcripts.view),
    ...createUpkeep(db, sql, items),
    usage: () => measureUsage(sql),
  }
}
