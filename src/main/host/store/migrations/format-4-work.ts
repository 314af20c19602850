/** The servers of artifacts, and the time that a workstream has stood still. */
export const WORK = `
  CREATE TABLE servers (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, id TEXT NOT NULL, artifact TEXT NOT NULL,
    command TEXT NOT NULL,
    UNIQUE (session, id)
  ) STRICT;
  ALTER TABLE workstreams ADD COLUMN rested_ms INTEGER;
  ALTER TABLE workstreams ADD COLUMN awaits_commit INTEGER NOT NULL DEFAULT 0;
`
