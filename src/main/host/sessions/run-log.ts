import { randomUUID } from 'node:crypto'
import { type ConsoleRecord, consoleLine, type LogLine } from '#core/log.ts'
import type { ParserReport } from '#core/parsers/sandboxed.ts'
import type { Store } from '../store/store.ts'

/**
 * An agent is paused while this much of its output waits for the disk. More would let one flooding agent delay
 * the others' batches; less would pause ordinary bursts.
 */
const HIGH_WATER = 1024 * 1024
/** What a line costs beside its text, so that a flood of empty lines counts too. */
const LINE_COST = 100

/** One run's part of the log. It holds the producer back when the store falls behind. */
export interface RunLog {
  /** Resolves when the lines are committed. After the end, it drops them. */
  append(lines: LogLine[]): Promise<void>
  record(record: ConsoleRecord): Promise<void>
  end(exit: ConsoleRecord & { type: 'exit' }): void
  /** Passes on what an addon's parser makes of the lines that are appended from now on, to the end of the run. */
  onParsed(listener: (report: ParserReport) => void): void
}

export function openRunLog(
  store: Store,
  session: string,
  format: string,
  producer: { pause(): void; resume(): void },
): RunLog {
  let waiting = 0
  let paused = false
  let ended = false
  let reportTo: string | undefined
  void store.write({ op: 'begin-run', session, format })

  function regulate(change: number): void {
    waiting += change
    if (paused === waiting > HIGH_WATER) return
    paused = !paused
    if (paused) producer.pause()
    else producer.resume()
  }

  async function append(lines: LogLine[]): Promise<void> {
    if (ended) return
    const cost = lines.reduce((sum, line) => sum + line.text.length + LINE_COST, 0)
    regulate(cost)
    await store.write({ op: 'append', session, lines, reportTo })
    regulate(-cost)
  }

  return {
    append,
    record: (record: ConsoleRecord) => append([consoleLine(record, Date.now())]),
    end(exit: ConsoleRecord & { type: 'exit' }): void {
      ended = true
      void store.write({ op: 'end-run', session, exit, ts: Date.now(), reportTo })
    },
    onParsed(listener) {
      reportTo = randomUUID()
      const unsubscribe = store.onParserReport(([name, report]) => {
        if (name !== reportTo) return
        if (report.isLast) unsubscribe()
        listener(report)
      })
    },
  }
}
