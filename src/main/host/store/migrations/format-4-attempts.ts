/** A session's part among several attempts, and what other agents have found in its changes. */
export const ATTEMPTS = `
  ALTER TABLE sessions ADD COLUMN attempt TEXT;
  ALTER TABLE sessions ADD COLUMN opinion TEXT;
  ALTER TABLE sessions ADD COLUMN findings_changed_at INTEGER;
  CREATE TABLE findings (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    agent TEXT NOT NULL,
    path TEXT NOT NULL,
    line INTEGER,
    code TEXT,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX findings_of_session ON findings (session);
`
