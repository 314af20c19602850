import type { Statements } from './statements.ts'

/** The ids that clients gave their prompts, so that one which is sent twice is taken once. */
export interface PromptIdTable {
  /** Oldest first. */
  recent(limit: number): { session: string; id: string }[]
  add(session: string, id: string): void
}

export function createPromptIdTable(sql: Statements): PromptIdTable {
  return {
    recent: (limit) =>
      sql
        .all<{ session: string; id: string }>('SELECT session, id FROM prompt_ids ORDER BY rowid DESC LIMIT ?', limit)
        .reverse(),
    add: (session, id) => sql.put('prompt_ids', { session, id }),
  }
}
