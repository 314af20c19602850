import type { DatabaseSync } from 'node:sqlite'
import { type DecisionPage, type DecisionQuery, describeOutcome } from '#core/inbox/history.ts'
import type { ConsoleRecord, LogLine } from '#core/log.ts'
import type { Decision } from '#core/policy/request.ts'
import { oneLine } from '#core/text.ts'
import type { Statements } from './statements.ts'

/** About two screens. */
const PAGE_DECISIONS = 40
/** What the user typed with a denial can be any length. The log has all of it. */
const REASON_CHARS = 1000

interface Row {
  id: number
  session: string
  ts: number
  decision: string
}

/** Without case or accents. SQLite folds only ASCII; ending in capitals makes one of ß and ss, and of σ and ς. */
function fold(text: string): string {
  return text
    .toWellFormed()
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    .toUpperCase()
}

// A scan and not a full-text index: commands are searched by their punctuation, and some scripts have no spaces.
const SEARCH = `
  WITH titles AS MATERIALIZED (SELECT id AS session, fold(title) AS title FROM sessions),
       wanted AS MATERIALIZED (SELECT value AS word FROM json_each(?))
  SELECT id, session, ts, decision FROM decisions CROSS JOIN titles USING (session)
  WHERE id < ? AND ? IN ('', decider)
    AND NOT EXISTS (SELECT 1 FROM wanted WHERE NOT instr(words, word) AND NOT instr(title, word))
  ORDER BY id DESC LIMIT ${PAGE_DECISIONS + 1}`

/** A cache of the decision records of every log, to search across sessions. */
export function createDecisionTable(db: DatabaseSync, sql: Statements) {
  db.function('fold', { deterministic: true }, (text) => fold(String(text)))

  return {
    /** Belongs in the transaction that appends these lines. */
    add(session: string, lines: readonly LogLine[]): void {
      for (const { stream, text, ts } of lines) {
        if (stream !== 'console') continue
        const record: ConsoleRecord = JSON.parse(text)
        if (record.type !== 'decision') continue
        const { by, tool, summary } = record.decision
        const reason = record.decision.reason && oneLine(record.decision.reason, REASON_CHARS)
        const words = fold([summary, tool, reason, describeOutcome(record.decision)].join('\n'))
        const decision = JSON.stringify({ ...record.decision, reason })
        sql.run('INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?)', session, ts, by ?? null, words, decision)
      }
    },

    /** A session's newest decisions about one tool. */
    ofTool(session: string, tool: string, limit: number): Decision[] {
      const query = `SELECT decision FROM decisions WHERE session = ? AND decision ->> 'tool' = ? ORDER BY id DESC LIMIT ?`
      return sql.all<Pick<Row, 'decision'>>(query, session, tool, limit).map(({ decision }) => JSON.parse(decision))
    },

    page({ text, by, before = Number.MAX_SAFE_INTEGER }: DecisionQuery): DecisionPage {
      const words = fold(text).match(/\S+/g) ?? []
      const found = sql.all<Row>(SEARCH, JSON.stringify(words), before, by ?? '')
      const rows = found.slice(0, PAGE_DECISIONS)
      return {
        rows: rows.map(({ decision, ...row }) => ({ ...JSON.parse(decision), ...row })),
        older: found.length > rows.length ? rows.at(-1)?.id : undefined,
      }
    },
  }
}

export type DecisionTable = ReturnType<typeof createDecisionTable>
