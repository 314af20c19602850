import type { DatabaseSync } from 'node:sqlite'
import { setImmediate as nextTask } from 'node:timers/promises'
import { formatOf } from '#adapters/registry.ts'
import { type ConsoleRecord, consoleLine, type LogLine } from '#core/log.ts'
import { createTranscriptBuilder, parserTag, type TranscriptBuilder } from '#core/transcript/builder.ts'
import type { ItemPatch } from '#core/transcript/item.ts'
import type { ItemTable, ItemView } from './item-table.ts'
import type { LogTable, Run } from './log-table.ts'
import { transaction } from './transaction.ts'

interface LiveRun {
  run: Run
  builder: TranscriptBuilder
  tailBytes: number
}

export function isStale(run: Run): boolean {
  return run.parser !== parserTag(formatOf(run.format))
}

/** Keeps the items in step with the log: as lines arrive, and by replay when the stored ones are stale. */
export function createTranscripts(db: DatabaseSync, log: LogTable, items: ItemTable) {
  const live = new Map<string, LiveRun>()
  const rebuilds = new Map<string, Promise<void>>()
  /** A parser that has read a run up to its exit record. Imports take turns, so one is enough. */
  let warmed: { run: Run; builder: TranscriptBuilder } | undefined

  /** Makes a run's items again. Each step does one block, and must be taken inside a transaction. */
  function* replay({ session, first }: Run, to: number, builder: TranscriptBuilder): Generator<void> {
    items.clear(session, first, to)
    for (const lines of log.read(session, first, to)) {
      for (const line of lines) builder.add(line)
      items.saveChanges(session, builder.take())
      yield
    }
  }

  /** Brings a parser up to a position, a block at each step. The items were committed together with their lines. */
  function* catchUp({ session, first }: Run, to: number, builder: TranscriptBuilder): Generator<void> {
    for (const lines of log.read(session, first, to)) {
      for (const line of lines) builder.add(line)
      builder.take()
      yield
    }
  }

  function follow(run: Run, builder = createTranscriptBuilder(formatOf(run.format))): LiveRun {
    const followed = { run, builder, tailBytes: 0 }
    live.set(run.session, followed)
    return followed
  }

  /** The session's open run. After a rollback or a new worker, its parser first catches up from the log. */
  function liveRun(session: string): LiveRun | undefined {
    if (live.has(session)) return live.get(session)
    const run = log.runs(session).find(({ end }) => end === null)
    if (!run) return undefined
    const followed = follow(run)
    Array.from(catchUp(run, log.length(session), followed.builder))
    return followed
  }

  /** The session's last run, if more of this format can be added to it, and the position of its exit record. */
  function resumable(session: string, format: string): { run: Run; exit: number } | undefined {
    const run = log.runs(session).at(-1)
    return run?.format === format && run.end !== null && !isStale(run) ? { run, exit: run.end - 1 } : undefined
  }

  function append(session: string, lines: LogLine[], packed?: Uint8Array): ItemPatch[] {
    const followed = liveRun(session)
    if (!followed) throw new Error(`Session ${session} has no open run.`)
    const { first, tailBytes } = packed
      ? log.appendPacked(session, lines.length, packed)
      : log.append(session, lines, followed.tailBytes)
    followed.tailBytes = tailBytes
    for (const [index, line] of lines.entries()) followed.builder.add({ ...line, position: first + index })
    return items.saveChanges(session, followed.builder.take())
  }

  function close(run: Run, parser: string | null): void {
    log.seal(run.session)
    log.saveRun({ ...run, end: log.length(run.session), parser })
    live.delete(run.session)
  }

  async function rebuild(session: string): Promise<void> {
    for (const run of log.runs(session)) {
      if (run.end === null || !isStale(run)) continue
      const format = formatOf(run.format)
      const steps = replay(run, run.end, createTranscriptBuilder(format))
      // Live sessions get their turn between blocks.
      while (!transaction(db, () => steps.next().done)) await nextTask()
      if (log.length(session) > 0) log.saveRun({ ...run, parser: parserTag(format) })
    }
  }

  /** Resolves when the session's stored items can be trusted. */
  function refresh(session: string): Promise<void> {
    const running = rebuilds.get(session) ?? rebuild(session).finally(() => rebuilds.delete(session))
    rebuilds.set(session, running)
    return running
  }

  function begin(session: string, format: string): void {
    const run = { session, format, first: log.length(session), end: null, parser: null }
    log.saveRun(run)
    follow(run)
  }

  return {
    append,
    begin,

    /** Does the long part of `resume` ahead of it, and between other sessions' work. */
    async warmUp(session: string, format: string): Promise<void> {
      await refresh(session)
      const last = resumable(session, format)
      if (!last) return
      const builder = createTranscriptBuilder(formatOf(format))
      for (const _ of catchUp(last.run, last.exit, builder)) await nextTask()
      warmed = { run: last.run, builder }
    },

    /** Opens the last run again if it has this format, so that its turn and its steps go on. Else it begins one. */
    resume(session: string, format: string): void {
      const last = resumable(session, format)
      const ready = warmed?.run.session === session && warmed.run.end === last?.run.end ? warmed.builder : undefined
      warmed = undefined
      if (!last) {
        begin(session, format)
        return
      }
      const run = { ...last.run, end: null, parser: null }
      log.unclose(session)
      items.clear(session, last.exit, last.exit + 1)
      log.saveRun(run)
      if (ready) follow(run, ready)
    },

    end(session: string, exit: ConsoleRecord, ts: number): ItemPatch[] {
      const patches = append(session, [consoleLine(exit, ts)])
      const run = live.get(session)?.run
      if (run) close(run, parserTag(formatOf(run.format)))
      return patches
    },

    /** Closes the runs that the last host left open. Their items are rebuilt when they are next looked at. */
    recover(): void {
      for (const run of log.openRuns()) {
        const last = log.lineAt(run.session, log.length(run.session) - 1)
        log.append(run.session, [consoleLine({ type: 'exit', reason: 'crash' }, last?.ts ?? Date.now())], 0)
        close(run, null)
      }
    },

    async view(session: string): Promise<ItemView> {
      await refresh(session)
      return items.view(session, liveRun(session)?.builder.growing() ?? [])
    },

    /** Drops a parser that has seen lines which the log has not: after a rollback, or a deletion. */
    forget: (session: string) => live.delete(session),
  }
}
