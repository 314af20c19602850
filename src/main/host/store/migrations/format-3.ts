/** Adds a project's choice of sandbox, and rules for paths. */
export const FORMAT_3 = `
  ALTER TABLE projects ADD COLUMN sandbox TEXT CHECK (sandbox IN ('in-auto', 'always', 'never'));
  ALTER TABLE projects ADD COLUMN may_run_unconfined INTEGER NOT NULL DEFAULT 0;

  CREATE TABLE new_rules (
    id TEXT PRIMARY KEY, project TEXT NOT NULL REFERENCES projects, folder TEXT NOT NULL, kind TEXT NOT NULL,
    prefix TEXT CHECK (json_type(prefix) = 'array'), wide INTEGER NOT NULL, site TEXT, tool TEXT,
    created_at INTEGER NOT NULL, path TEXT, access TEXT CHECK (access IN ('read', 'write')),
    CHECK (
      kind IN ('edit', 'web') OR kind = 'command' AND prefix NOT NULL OR kind = 'tool' AND tool NOT NULL
      OR kind = 'path' AND path NOT NULL AND access NOT NULL
    )
  ) STRICT;
  INSERT INTO new_rules SELECT *, NULL, NULL FROM rules ORDER BY rowid;
  DROP TABLE rules;
  ALTER TABLE new_rules RENAME TO rules;
`
