import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'

/** Runs SQL, and prepares each query once. The tables are STRICT, so the type of a row is taken on trust. */
export interface Statements {
  run(sql: string, ...values: SQLInputValue[]): void
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[]
  each<Row>(sql: string, ...values: SQLInputValue[]): Iterable<Row>
  /** Writes a row whose keys are the columns. It replaces one with the same key, which deletes what refers to that. */
  put<Row extends Record<keyof Row, SQLInputValue>>(table: string, row: Row): void
}

export function createStatements(db: DatabaseSync): Statements {
  const prepared = new Map<string, StatementSync>()

  function statement(sql: string): StatementSync {
    const known = prepared.get(sql) ?? db.prepare(sql)
    prepared.set(sql, known)
    return known
  }

  return {
    run(sql, ...values) {
      statement(sql).run(...values)
    },
    get: <Row>(sql: string, ...values: SQLInputValue[]) => statement(sql).get(...values) as Row | undefined,
    all: <Row>(sql: string, ...values: SQLInputValue[]) => statement(sql).all(...values) as Row[],
    each: <Row>(sql: string, ...values: SQLInputValue[]) => statement(sql).iterate(...values) as Iterable<Row>,

    put(table, row) {
      const columns = Object.keys(row)
      const placeholders = columns.map(() => '?')
      const insert = `INSERT OR REPLACE INTO ${table} (${columns.join(', ')}) VALUES (${placeholders.join(', ')})`
      statement(insert).run(...Object.values<SQLInputValue>(row))
    },
  }
}

/** The value of a column that holds a list, if there is one. */
export const listColumn = (list: readonly unknown[] | undefined): string | null => (list ? JSON.stringify(list) : null)

/** The list in such a column. The table checks that it is one. */
export const listIn = <Entry>(column: string | null): Entry[] | undefined =>
  column === null ? undefined : JSON.parse(column)
