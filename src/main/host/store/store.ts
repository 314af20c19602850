import { randomUUID } from 'node:crypto'
import { setTimeout as delay, setImmediate as nextTask } from 'node:timers/promises'
import type { TranscriptUpdate } from '#core/contract/contract.ts'
import type { ParserMistake, ParserReport } from '#core/parsers/sandboxed.ts'
import { messageOf, ok, type Result } from '#core/result.ts'
import { createSignal, type Signal } from '#core/signal.ts'
import { oneLine } from '#core/text.ts'
import type { Bundle } from '../../system/bundle.ts'
import type { Reads, Refusal } from './engine.ts'
import { type Call, linkWorker } from './worker-link.ts'
import type { Write } from './writes.ts'

/** How often a failed commit is tried again, for instance until the disk has room. */
const RETRY_MS = 1000
/** Streamed lines are committed no more often than this, which is still more often than the screen is drawn. */
const STREAM_PACE_MS = 14
/** More lines at once are a flood, which a wait would only slow. */
const TRICKLE_LINES = 50
/** On quit, a disk that takes no writes must not keep the app open for ever. */
const CLOSE_DEADLINE_MS = 5000
/** Enough to tell what is missing, in a line or two. */
const UNREADABLE_NAMES_CHARS = 200

export interface Store {
  /**
   * Resolves when the writes are committed, in order, and together with all others made in the same task.
   * It never fails: a write waits until the disk takes it. Producers pause on that, which bounds the queue.
   * One that is invalid is left out with a warning, so that it holds up no other.
   */
  write(...writes: Write[]): Promise<void>
  /** Resolves when every write made so far is committed. */
  settled(): Promise<void>
  /** Waits for work that needs the disk, by default the writes so far, but not while the disk takes none. */
  unlessStalled(work?: Promise<unknown>): Promise<void>
  read: Call<keyof Reads>
  /** Only what is committed is announced. */
  onTranscriptUpdate(listener: (update: TranscriptUpdate) => void): () => void
  /** The same, for a client that shows these sessions. */
  watch(sessions: string[], listener: (update: TranscriptUpdate) => void): () => void
  isWatched(session: string): boolean
  /** What an addon's parser made of the writes that had a `reportTo`. */
  onParserReport(listener: (report: [reportTo: string, report: ParserReport]) => void): () => void
  onParserMistake(listener: (mistake: ParserMistake) => void): () => void
  /** Why writes are waiting, while they are. */
  problem(): string | undefined
  onProblem(listener: () => void): () => void
  /** The last thing that could not be saved or read, although the store goes on. */
  warning(): string | undefined
  onWarning(listener: () => void): () => void
  close(): Promise<void>
}

/** One listener's mistake must reach neither the others nor the queue of writes. */
function isolated<T>(signal: Signal<T>): Signal<T>['subscribe'] {
  return (listener) =>
    signal.subscribe((value) => {
      try {
        listener(value)
      } catch (error) {
        console.error('A listener of the store failed:', error)
      }
    })
}

function describeUnreadable(keys: string[]): string | undefined {
  if (keys.length === 0) return undefined
  const names = oneLine(keys.map((key) => `“${key}”`).join(', '), UNREADABLE_NAMES_CHARS)
  return `Signalbox could not read its records ${names}, and goes on without them. The database keeps them in the table “unreadable_records”.`
}

/** A few lines from an agent. Nothing else is worth holding back. */
const isTrickle = (write: Write) =>
  write.op === 'append' &&
  !write.packed &&
  write.lines.length < TRICKLE_LINES &&
  write.lines.every(({ stream }) => stream === 'stdout')

/** Neighbouring appends to one log become one row. */
function enqueue(group: Write[], write: Write): void {
  const last = group.at(-1)
  if (
    write.op === 'append' &&
    last?.op === 'append' &&
    last.session === write.session &&
    !last.packed &&
    !write.packed
  ) {
    for (const line of write.lines) last.lines.push(line)
  } else {
    group.push(write.op === 'append' ? { ...write, lines: [...write.lines] } : write)
  }
}

/** The host's handle on the database. One commit is in flight at a time, and the next gathers behind it. */
export async function openStore({ script }: Pick<Bundle, 'script'>, file: string): Promise<Result<Store>> {
  const mistakes = createSignal<ParserMistake>()
  const worker = linkWorker(script('store-worker'), { file, parserScript: script('parser-worker') }, mistakes.emit)
  const recovered = await worker.call('recover')
  if (!recovered.ok) {
    await worker.end()
    return recovered
  }

  const transcriptUpdates = createSignal<TranscriptUpdate>()
  const reports = createSignal<[string, ParserReport]>()
  const problems = createSignal()
  const warnings = createSignal()
  let warning = describeUnreadable(recovered.value.unreadable)
  const watchLists = new Set<{ sessions: string[] }>()
  let gathering: Write[] | undefined
  let last = Promise.resolve()
  let problem: string | undefined
  let closed = false
  let committedAt = 0

  function setProblem(next: string | undefined): void {
    if (problem === next) return
    problem = next
    problems.emit()
  }

  function warn(text: string): void {
    if (warning === text) return
    warning = text
    warnings.emit()
  }

  function refuse({ write, cause }: Refusal): void {
    warn(`Signalbox could not save one “${write}” record (${cause}). All else is saved. Please report this.`)
  }

  function canBeSent(write: Write): boolean {
    try {
      structuredClone(write)
      return true
    } catch (error) {
      refuse({ write: write.op, cause: messageOf(error) })
      return false
    }
  }

  async function commit(writes: Write[]): Promise<void> {
    await nextTask()
    const early = committedAt + STREAM_PACE_MS - performance.now()
    if (early > 0 && writes.every(isTrickle)) await delay(early)
    committedAt = performance.now()
    gathering = undefined
    const id = randomUUID()
    while (!closed) {
      const started = performance.now()
      const committed = await worker
        .call('commit', id, writes)
        .catch(() => worker.call('commit', id, writes.filter(canBeSent)))
      if (committed.ok) {
        setProblem(undefined)
        committed.value.refused.forEach(refuse)
        for (const [session, patches] of committed.value.committed) transcriptUpdates.emit({ session, patches })
        for (const report of committed.value.reports) reports.emit(report)
        return
      }
      setProblem(
        `Signalbox cannot save (${committed.error}). Agents are paused and nothing is lost. ` +
          'It carries on by itself as soon as the disk has room and no other program holds the database.',
      )
      // Each try reads its sessions' open runs again, which must not crowd out the window's reads.
      await delay(Math.max(RETRY_MS, 3 * (performance.now() - started)))
    }
  }

  return ok({
    write(...writes) {
      if (!gathering) {
        const group: Write[] = []
        gathering = group
        last = last.then(() => commit(group))
      }
      for (const write of writes) enqueue(gathering, write)
      return last
    },
    settled: () => last,
    async unlessStalled(work = last) {
      if (problem) return
      const stalled = Promise.withResolvers<void>()
      const unsubscribe = problems.subscribe(stalled.resolve)
      await Promise.race([work, stalled.promise]).finally(unsubscribe)
    },
    read: worker.call,
    onTranscriptUpdate: isolated(transcriptUpdates),
    watch(sessions, listener) {
      const list = { sessions }
      const unsubscribe = isolated(transcriptUpdates)(listener)
      watchLists.add(list)
      return () => {
        watchLists.delete(list)
        unsubscribe()
      }
    },
    isWatched: (session) => [...watchLists].some(({ sessions }) => sessions.includes(session)),
    onParserReport: isolated(reports),
    onParserMistake: isolated(mistakes),
    problem: () => problem,
    onProblem: isolated(problems),
    warning: () => warning,
    onWarning: isolated(warnings),
    async close() {
      await Promise.race([last, delay(CLOSE_DEADLINE_MS, undefined, { ref: false })])
      closed = true
      await worker.call('close')
      await worker.end()
    },
  })
}
