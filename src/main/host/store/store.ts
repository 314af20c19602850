import { randomUUID } from 'node:crypto'
import { setTimeout as delay, setImmediate as nextTask } from 'node:timers/promises'
import type { TranscriptUpdate } from '#core/contract/contract.ts'
import { messageOf, ok, type Result } from '#core/result.ts'
import { createSignal, type Signal } from '#core/signal.ts'
import type { Engine, Refusal, Write } from './engine.ts'
import { type Call, linkWorker } from './worker-link.ts'

/** How often a failed batch is tried again, for instance until the disk has room. */
const RETRY_MS = 1000
/** Streamed lines are committed no more often than this, which is still more often than the screen is drawn. */
const STREAM_PACE_MS = 14
/** More lines at once are a flood, which a wait would only slow. */
const TRICKLE_LINES = 50
/** On quit, a disk that takes no writes must not keep the app open for ever. */
const CLOSE_DEADLINE_MS = 5000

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
  read: Call<Exclude<keyof Engine, 'commit' | 'recover' | 'close'>>
  /** Only what is committed is announced. */
  onTranscriptUpdate(listener: (news: TranscriptUpdate) => void): () => void
  /** Why writes are waiting, while they are. */
  problem(): string | undefined
  onProblem(listener: () => void): () => void
  /** The last thing that could not be saved or read, although the store goes on. */
  warning(): string | undefined
  warn(text: string): void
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

/** A few lines from an agent. Nothing else is worth holding back. */
const isTrickle = (write: Write) =>
  write.op === 'append' &&
  !write.packed &&
  write.lines.length < TRICKLE_LINES &&
  write.lines.every(({ stream }) => stream === 'stdout')

/** Neighbouring appends to one log become one row. */
function enqueue(batch: Write[], write: Write): void {
  const last = batch.at(-1)
  if (
    write.op === 'append' &&
    last?.op === 'append' &&
    last.session === write.session &&
    !last.packed &&
    !write.packed
  ) {
    for (const line of write.lines) last.lines.push(line)
  } else {
    batch.push(write.op === 'append' ? { ...write, lines: [...write.lines] } : write)
  }
}

/** The owner's handle on the database. One batch is in flight at a time, and the next gathers behind it. */
export async function openStore(workerScript: string, file: string): Promise<Result<Store>> {
  const worker = linkWorker(workerScript, file)
  const recovered = await worker.call('recover')
  if (!recovered.ok) {
    await worker.end()
    return recovered
  }

  const news = createSignal<TranscriptUpdate>()
  const problems = createSignal()
  const warnings = createSignal()
  let warning: string | undefined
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
    const batch = randomUUID()
    while (!closed) {
      const started = performance.now()
      const committed = await worker
        .call('commit', batch, writes)
        .catch(() => worker.call('commit', batch, writes.filter(canBeSent)))
      if (committed.ok) {
        setProblem(undefined)
        committed.value.refused.forEach(refuse)
        for (const [session, patches] of committed.value.committed) news.emit({ session, patches })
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
        const batch: Write[] = []
        gathering = batch
        last = last.then(() => commit(batch))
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
    onTranscriptUpdate: isolated(news),
    problem: () => problem,
    onProblem: isolated(problems),
    warning: () => warning,
    warn,
    onWarning: isolated(warnings),
    async close() {
      await Promise.race([last, delay(CLOSE_DEADLINE_MS, undefined, { ref: false })])
      closed = true
      await worker.call('close')
      await worker.end()
    },
  })
}
