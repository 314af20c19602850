/** A session's account, and the one that a project starts each agent with. */
export const ACCOUNTS = `
  ALTER TABLE sessions ADD COLUMN account TEXT;
`
