import type { DatabaseSync } from 'node:sqlite'
import { formatOf } from '#adapters/registry.ts'
import type { Anchor, Page, RawLine } from '#core/contract/contract.ts'
import type { DatabaseUsage } from '#core/contract/search.ts'
import type { DecisionPage, DecisionQuery } from '#core/inbox/history.ts'
import type { StoredLine } from '#core/log.ts'
import type { ParserReport } from '#core/parsers/sandboxed.ts'
import { messageOf } from '#core/result.ts'
import type { Item, ItemId, ItemPatch } from '#core/transcript/item.ts'
import type { Todo } from '#core/transcript/tools.ts'
import { createDecisionTable } from './decision-table.ts'
import { createItemTable } from './item-table.ts'
import { createLogTable } from './log-table.ts'
import { type PastRequestPage, readPastRequests } from './past-requests.ts'
import { createRecords, type RecordReads } from './records.ts'
import { createRunBuilders, type ParserOptions } from './run-builders.ts'
import { createSearches, type Searches } from './search/searches.ts'
import { arrivalAlias } from './session-table.ts'
import { createStatements } from './statements.ts'
import { isStorageFailure, savepoint, transaction } from './transaction.ts'
import { type Added, createTranscripts } from './transcripts.ts'
import { createUpkeep, type Upkeep } from './upkeep.ts'
import { measureUsage } from './usage.ts'
import type { Write } from './writes.ts'

interface Outcome {
  /** For each session whose log grew, how its items changed; `null` if that is not known. */
  committed: Map<string, ItemPatch[] | null>
  /** In order, each with the name that its write gave. */
  reports: [reportTo: string, report: ParserReport][]
}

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

/** What `store.read` can ask. */
export interface Reads extends RecordReads, Searches, Upkeep {
  itemPage(session: string, parent: ItemId | null, anchor: Anchor<ItemId>): Promise<Page<Item>>
  wholeItem(session: string, id: ItemId): Promise<Item | undefined>
  plan(session: string): Promise<Todo[]>
  lastPrompt(session: string): Promise<{ text: string; images?: string[] } | undefined>
  rawPage(session: string, anchor: Anchor<number>): Page<RawLine>
  wholeLine(session: string, position: number): string | undefined
  pastRequests(session: string, before: number): PastRequestPage
  decisionPage(query: DecisionQuery): DecisionPage
  /** A session's runs. Those of a process say when it was up, and have no `until` while it still is. */
  outline(session: string): RunOutline[]
  /** One block of the log, from a position on. */
  logBlock(session: string, from: number, to: number): StoredLine[]
  /** The stdout lines of one block of the log, and where the next block starts if this was not past `to`. */
  outputBlock(session: string, from: number, to: number): { lines: string[]; next?: number }
  /** Does the long part of a `resume-run` ahead of it, between other sessions' work. */
  warmUp(session: string, format: string): Promise<void>
  usage(): Promise<Omit<DatabaseUsage, 'total'>>
}

/** Everything that the host does with the database. It blocks, so it runs in the store's worker. */
export interface Engine extends Reads {
  /** All of the writes that are valid, or none if the disk fails. One commit holds those of many sessions. */
  commit(id: string, writes: Write[]): Outcome & { refused: Refusal[] }
  /** Closes the runs that the last host left open. Gives the keys of the records that a migration could not read. */
  recover(): { unreadable: string[] }
  close(): void
}

export function createEngine(db: DatabaseSync, parsers: ParserOptions = {}): Engine {
  const sql = createStatements(db)
  const records = createRecords(sql)
  const log = createLogTable(sql)
  const items = createItemTable(sql)
  const builders = createRunBuilders(sql, parsers)
  const transcripts = createTranscripts(db, log, items, builders)
  const decisions = createDecisionTable(db, sql)
  const { view } = transcripts

  /** An addon's parser can show anything as the user's words. Only what the user did say may be sent again. */
  function isUsersOwn(session: string, position: number): boolean {
    const run = log.runs(session).findLast(({ first }) => first <= position)
    if (run && formatOf(run.format).imported) return true
    const line = log.lineAt(session, position)
    return line?.stream === 'console' && JSON.parse(line.text).type === 'prompt'
  }

  function apply(write: Write, { committed, reports }: Outcome): void {
    function report({ session, reportTo }: { session: string; reportTo?: string }, { patches, parsed }: Added): void {
      if (reportTo) reports.push([reportTo, parsed])
      const before = committed.get(session)
      if (before !== null) committed.set(session, (before ?? []).concat(patches))
    }
    switch (write.op) {
      case 'delete':
        transcripts.forget(write.session)
        records.deleteSession(write.session)
        break
      case 'begin-run':
        transcripts.begin(write.session, write.format, write.agent)
        break
      case 'resume-run':
        transcripts.resume(write.session, write.format)
        committed.set(write.session, null)
        break
      case 'copy-log':
        log.copy(write.from, write.session, write.lines)
        break
      case 'append':
        report(write, transcripts.append(write.session, write.lines, write.packed))
        if (!write.isCarried) decisions.add(write.session, write.lines)
        // A whole block of an import has more items than a page, and sending them back would slow this thread.
        if (write.packed) committed.set(write.session, null)
        break
      case 'end-run':
        report(write, transcripts.end(write.session, write.exit, write.ts))
        break
      case 'parsers':
        for (const session of builders.setParsers(write.parsers)) {
          transcripts.reparse(session)
          committed.set(session, null)
        }
        break
      default:
        records.apply(write)
    }
  }

  /** All of the writes or none. A commit that is sent again, because its answer was lost, is applied once. */
  function applyAll(id: string, writes: Write[], applyOne = apply): Outcome {
    const isRepeated = sql.get('SELECT 1 FROM last_commit WHERE id = ?', id) !== undefined
    if (isRepeated) return { committed: new Map(sessionsOf(writes).map((session) => [session, null])), reports: [] }
    const outcome: Outcome = { committed: new Map(), reports: [] }
    try {
      transaction(db, () => {
        for (const write of writes) applyOne(write, outcome)
        sql.run('UPDATE last_commit SET id = ?', id)
      })
    } catch (error) {
      const hasNewParsers = writes.some(({ op }) => op === 'parsers')
      const touched = hasNewParsers ? log.openRuns().map(({ session }) => session) : []
      for (const session of [...sessionsOf(writes), ...touched]) transcripts.forget(session)
      throw error
    }
    return outcome
  }

  return {
    ...records.reads,

    commit(id, writes) {
      const refused: Refusal[] = []
      function applyIfValid(write: Write, outcome: Outcome): void {
        try {
          savepoint(db, () => apply(write, outcome))
        } catch (error) {
          if (isStorageFailure(error)) throw error
          for (const session of sessionsOf([write])) transcripts.forget(session)
          refused.push({ write: write.op, cause: messageOf(error) })
        }
      }
      try {
        return { ...applyAll(id, writes), refused }
      } catch (error) {
        if (isStorageFailure(error)) throw error
        // A savepoint for each write is slower, so only a commit that has failed gets them.
        return { ...applyAll(id, writes, applyIfValid), refused }
      }
    },

    recover() {
      return transaction(db, () => {
        transcripts.recover()
        return { unreadable: records.takeUnreadable() }
      })
    },

    close() {
      builders.close()
      db.close()
    },
    warmUp: transcripts.warmUp,
    rawPage: log.page,
    decisionPage: decisions.page,
    pastRequests(session, before) {
      const carried = Number(records.reads.alias(arrivalAlias(session))?.note ?? 0)
      return readPastRequests({ log, items, decisions, builders }, session, before, carried)
    },
    logBlock: (session, from, to) => log.read(session, from, to).next().value ?? [],
    wholeLine: (session, position) => log.lineAt(session, position)?.text,

    outline(session) {
      const timeAt = (position: number) => log.lineAt(session, position)?.ts
      return log.runs(session).map(({ format, first, end }) => {
        const run = { format, first, end: end ?? log.length(session) }
        if (formatOf(format).imported) return run
        return { ...run, since: timeAt(first), until: end ? timeAt(end - 1) : undefined }
      })
    },

    outputBlock(session, from, to) {
      const [block] = log.read(session, from, to)
      if (!block) return { lines: [] }
      return {
        lines: block.flatMap(({ stream, text }) => (stream === 'stdout' ? [text] : [])),
        next: from + block.length,
      }
    },

    itemPage: async (session, parent, anchor) => (await view(session)).page(parent, anchor),
    wholeItem: async (session, id) => (await view(session)).whole(id),
    plan: async (session) => (await view(session)).plan(),
    lastPrompt: async (session) => (await view(session)).lastPrompt((position) => isUsersOwn(session, position)),
    ...createSearches(db, sql, records.reads.sessions, transcripts.view),
    ...createUpkeep(db, sql, items),
    usage: () => measureUsage(sql),
  }
}
