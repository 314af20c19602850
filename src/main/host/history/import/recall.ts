import { readHistoryLine } from '#adapters/history-line.ts'
import { ok, type Result } from '#core/result.ts'
import type { RunOutline } from '../../store/engine.ts'
import type { Store } from '../../store/store.ts'
import type { KnownRecords } from './record-keys.ts'
import type { HistorySource } from './source.ts'

/** Notes the records of a session's imports. The log itself is asked, so no kill can put anything out of step with it. */
export async function recall(
  known: KnownRecords,
  { session, runs, source }: { session: string; runs: RunOutline[]; source: HistorySource },
  { store, signal }: { store: Store; signal: AbortSignal },
): Promise<Result<void>> {
  const read = source.openConversation()()
  for (const { first, end } of runs.filter(({ format }) => format === source.format.id)) {
    for (let from: number | undefined = first; from !== undefined && !signal.aborted; ) {
      const block: Result<{ lines: string[]; next?: number }> = await store.read('outputBlock', session, from, end)
      if (!block.ok) return block
      for (const line of block.value.lines.flatMap((text) => readHistoryLine(text) ?? [])) {
        const facts = read(line.record)
        if (facts) known.add(facts, line.text, line.subagent?.id)
      }
      from = block.value.next
    }
  }
  return ok()
}

/**
 * Whether a process of the session's own was up at that time. What it wrote to its history it also printed, in
 * another form and not always under the same id, and so the log has it.
 */
export function wasUp(runs: RunOutline[], ts: number): boolean {
  return runs.some(({ since, until = Number.POSITIVE_INFINITY }) => since !== undefined && since <= ts && ts <= until)
}
