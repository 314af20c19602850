import type { DatabaseSync } from 'node:sqlite'
import { setImmediate as nextTask } from 'node:timers/promises'
import { type ConsoleRecord, consoleLine, type LogLine } from '#core/log.ts'
import type { RunBuilder } from '#core/parsers/run-builder.ts'
import type { ParserReport } from '#core/parsers/sandboxed.ts'
import type { ItemPatch } from '#core/transcript/item.ts'
import type { ItemTable, ItemView } from './item-table.ts'
import type { LogTable, Run } from './log-table.ts'
import type { RunBuilders } from './run-builders.ts'
import { transaction } from './transaction.ts'

interface LiveRun {
  run: Run
  builder: RunBuilder
  tailBytes: number
}

/** What came of lines that were added to a run. */
export interface Added {
  patches: ItemPatch[]
  parsed: ParserReport
}

/** Keeps the items in step with the log: as lines arrive, and by replay when the stored ones are stale. */
export function createTranscripts(db: DatabaseSync, log: LogTable, items: ItemTable, builders: RunBuilders) {
  const { isStale } = builders
  const live = new Map<string, LiveRun>()
  const rebuilds = new Map<string, Promise<void>>()
  /** A parser that has read a run up to its exit record. Imports take turns, so one is enough. */
  let warmed: { run: Run; builder: RunBuilder } | undefined

  /** Makes a run's items again. Each step does one block, and must be taken inside a transaction. */
  function* replay({ session, first }: Run, to: number, builder: RunBuilder): Generator<void> {
    items.clear(session, first, to)
    for (const lines of log.read(session, first, to)) {
      builder.add(lines)
      items.saveChanges(session, builder.take())
      yield
    }
  }

  /** Brings a parser up to a position, a block at each step. The items were committed together with their lines. */
  function* catchUp({ session, first }: Run, to: number, builder: RunBuilder): Generator<void> {
    for (const lines of log.read(session, first, to)) {
      builder.add(lines)
      builder.take()
      yield
    }
  }

  /** Drops a parser that has seen lines which the log has not: after a rollback, or a deletion. */
  function forget(session: string): void {
    live.get(session)?.builder.close()
    live.delete(session)
  }

  function follow(run: Run, builder = builders.open(run)): LiveRun {
    forget(run.session)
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

  function append(session: string, lines: LogLine[], packed?: Uint8Array): Added {
    const followed = liveRun(session)
    if (!followed) throw new Error(`Session ${session} has no open run.`)
    const { first, tailBytes } = packed
      ? log.appendPacked(session, lines.length, packed)
      : log.append(session, lines, followed.tailBytes)
    followed.tailBytes = tailBytes
    const parsed = followed.builder.add(lines.map((line, index) => ({ ...line, position: first + index })))
    return { patches: items.saveChanges(session, followed.builder.take()), parsed }
  }

  function close(run: Run, parser: string | null): void {
    log.seal(run.session)
    log.saveRun({ ...run, end: log.length(run.session), parser })
    forget(run.session)
  }

  async function rebuildRun(run: Run, end: number): Promise<void> {
    const builder = builders.open(run)
    try {
      // No tag until it is whole, since the parser may be changed back meanwhile.
      log.saveRun({ ...run, parser: null })
      const steps = replay(run, end, builder)
      // Live sessions get their turn between blocks.
      while (!transaction(db, () => steps.next().done)) await nextTask()
      if (log.length(run.session) > 0) log.saveRun({ ...run, parser: builder.tag })
    } finally {
      builder.close()
    }
  }

  /** It looks again after each run, because an addon's parser may be edited at any moment. */
  async function rebuild(session: string): Promise<void> {
    const nextStale = () => log.runs(session).find((run) => run.end !== null && isStale(run))
    for (let run = nextStale(); run?.end && log.length(session) > 0; run = nextStale()) await rebuildRun(run, run.end)
  }

  /** Resolves when the session's stored items can be trusted. */
  function refresh(session: string): Promise<void> {
    const running = rebuilds.get(session) ?? rebuild(session).finally(() => rebuilds.delete(session))
    rebuilds.set(session, running)
    return running
  }

  function begin(session: string, format: string, agent = log.agentOf(session)): void {
    const run = { session, format, agent, first: log.length(session), end: null, parser: null }
    log.saveRun(run)
    follow(run)
  }

  return {
    append,
    begin,
    forget,

    /** Does the long part of `resume` ahead of it, and between other sessions' work. */
    async warmUp(session: string, format: string): Promise<void> {
      await refresh(session)
      const last = resumable(session, format)
      if (!last) return
      const builder = builders.open(last.run)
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

    end(session: string, exit: ConsoleRecord, ts: number): Added {
      const { patches, parsed } = append(session, [consoleLine(exit, ts)])
      const followed = live.get(session)
      if (followed) close(followed.run, followed.builder.tag)
      return { patches, parsed: { ...parsed, isLast: true } }
    },

    /** Makes the items of the session's open run again, with the parser that it has now. */
    reparse(session: string): void {
      const run = log.runs(session).find(({ end }) => end === null)
      if (run) Array.from(replay(run, log.length(session), follow(run).builder))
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
  }
}
