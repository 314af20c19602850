import type { Statements } from './statements.ts'

/** The ids that clients gave their prompts, so that one which is sent twice is taken once. */
export interface PromptIdTable {
  has(session: string, id: string): boolean
  add(session: string, id: string): void
}

export function createPromptIdTable(sql: Statements): PromptIdTable {
  return {
    has: (session, id) => sql.get('SELECT 1 FROM prompt_ids WHERE session = ? AND id = ?', session, id) !== undefined,
    add: (session, id) => sql.put('prompt_ids', { session, id }),
  }
}
