import type { LimitWindow, Meter } from '#core/accounts/limits.ts'
import { createSignal } from '#core/signal.ts'
import type { Store } from '../../store/store.ts'

/** Codex reports its limits with each answer. A figure's age is shown to the minute. */
const REPEAT_MS = 60_000

/** How much of its plan each account has used, as the agents report it. */
export interface Meters {
  list(): Meter[]
  report(agent: string, account: string | undefined, windows: LimitWindow[]): void
  forget(agent: string, account: string): void
  onChange(listener: () => void): () => void
}

const keyOf = ({ agent, account, window }: Meter) => JSON.stringify([agent, account, window])

function isNews(meter: Meter, before: Meter | undefined): boolean {
  if (!before || meter.reportedAt - before.reportedAt >= REPEAT_MS) return true
  return meter.usedPercent !== before.usedPercent || meter.resetsAt !== before.resetsAt
}

export async function loadMeters(store: Store): Promise<Meters> {
  const stored = await store.read('meters')
  const meters = new Map((stored.ok ? stored.value : []).map((meter) => [keyOf(meter), meter]))
  const changed = createSignal()

  return {
    list: () => [...meters.values()],
    onChange: changed.subscribe,

    report(agent, account, windows) {
      const reported = windows.map((window) => ({ ...window, agent, account, reportedAt: Date.now() }))
      const news = reported.filter((meter) => isNews(meter, meters.get(keyOf(meter))))
      for (const meter of news) {
        meters.set(keyOf(meter), meter)
        void store.write({ op: 'meter', meter })
      }
      if (news.length > 0) changed.emit()
    },

    forget(agent, account) {
      for (const [key, meter] of meters) if (meter.agent === agent && meter.account === account) meters.delete(key)
      void store.write({ op: 'delete-meters', agent, account })
      changed.emit()
    },
  }
}
