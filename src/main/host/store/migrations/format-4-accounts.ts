/**
 * Accounts, their limits, and what was used. An earlier format has only each session's total, so that counts for the
 * day on which the session was last at work.
 */
export const ACCOUNTS = `
  ALTER TABLE sessions ADD COLUMN account TEXT;
  ALTER TABLE sessions ADD COLUMN takeover TEXT;
  ALTER TABLE projects ADD COLUMN accounts TEXT NOT NULL DEFAULT '{}' CHECK (json_type(accounts) = 'object');

  CREATE TABLE meters (
    agent TEXT NOT NULL, account TEXT NOT NULL, window TEXT NOT NULL, used_percent REAL NOT NULL, resets_at INTEGER,
    reported_at INTEGER NOT NULL,
    PRIMARY KEY (agent, account, window)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE spending (
    session TEXT NOT NULL, conversation TEXT NOT NULL, day TEXT NOT NULL, project TEXT NOT NULL, agent TEXT NOT NULL,
    model TEXT NOT NULL, account TEXT NOT NULL,
    cost TEXT NOT NULL CHECK (cost IN ('reported', 'estimated', 'unknown', 'repeated')),
    input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, cached_tokens INTEGER NOT NULL, cost_usd REAL NOT NULL,
    PRIMARY KEY (agent, conversation, session, day, project, model, account, cost)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE counted_calls (id TEXT PRIMARY KEY, conversation TEXT NOT NULL) STRICT, WITHOUT ROWID;

  INSERT INTO spending
    SELECT id, ifnull(native_id, ''), ifnull(date(updated_at / 1000, 'unixepoch', 'localtime'), date()), project, agent,
      ifnull(model, ''), '', iif(cost_usd > 0, 'reported', 'unknown'), input, output, cached, cost_usd
    FROM (
      SELECT id, native_id, updated_at, project, agent, model,
        CAST(ifnull(usage ->> 'inputTokens', 0) AS INTEGER) AS input,
        CAST(ifnull(usage ->> 'outputTokens', 0) AS INTEGER) AS output,
        CAST(ifnull(usage ->> 'cachedTokens', 0) AS INTEGER) AS cached,
        CAST(ifnull(usage ->> 'costUsd', 0) AS REAL) AS cost_usd
      FROM (SELECT id, native_id, updated_at, workspace, agent, model, iif(json_valid(usage), usage, '{}') AS usage FROM sessions)
      JOIN workspaces ON workspaces.folder = workspace
    ) WHERE input + output + cached + cost_usd > 0;
`
