import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'

export type Statements = ReturnType<typeof createStatements>

/** Prepares each query once. The tables are STRICT, so this is the one place where rows are taken on trust. */
export function createStatements(db: DatabaseSync) {
  const prepared = new Map<string, StatementSync>()

  function statement(sql: string): StatementSync {
    const known = prepared.get(sql) ?? db.prepare(sql)
    prepared.set(sql, known)
    return known
  }

  return {
    run(sql: string, ...values: SQLInputValue[]): void {
      statement(sql).run(...values)
    },
    get: <Row>(sql: string, ...values: SQLInputValue[]) => statement(sql).get(...values) as Row | undefined,
    all: <Row>(sql: string, ...values: SQLInputValue[]) => statement(sql).all(...values) as Row[],
    each: <Row>(sql: string, ...values: SQLInputValue[]) => statement(sql).iterate(...values) as Iterable<Row>,
  }
}
