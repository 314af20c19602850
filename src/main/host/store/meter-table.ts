import type { Meter } from '#core/accounts/limits.ts'
import type { Statements } from './statements.ts'

/** The windows of each account's plan, as they were last reported. */
export interface MeterTable {
  list(): Meter[]
  save(meter: Meter): void
  /** Forgets those of an account. */
  remove(agent: string, account: string): void
}

interface Row {
  agent: string
  /** Empty for the default account. */
  account: string
  window: string
  used_percent: number
  resets_at: number | null
  reported_at: number
}

function meterOf(row: Row): Meter {
  return {
    agent: row.agent,
    account: row.account || undefined,
    window: row.window,
    usedPercent: row.used_percent,
    resetsAt: row.resets_at ?? undefined,
    reportedAt: row.reported_at,
  }
}

export function createMeterTable(sql: Statements): MeterTable {
  return {
    list: () => sql.all<Row>('SELECT * FROM meters').map(meterOf),
    remove: (agent, account) => sql.run('DELETE FROM meters WHERE agent = ? AND account = ?', agent, account),

    save({ agent, account = '', window, usedPercent, resetsAt, reportedAt }) {
      sql.put<Row>('meters', {
        agent,
        account,
        window,
        used_percent: usedPercent,
        resets_at: resetsAt ?? null,
        reported_at: reportedAt,
      })
    },
  }
}
