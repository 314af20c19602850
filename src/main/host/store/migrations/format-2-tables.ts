const SESSION = 'session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE'

/** A column that holds a short list in JSON, which is only ever read whole. */
const list = (name: string) => `${name} TEXT CHECK (json_type(${name}) = 'array')`

/** The tables that format 2 adds. `new_sessions` takes the place of `sessions` once it is filled. */
export const FORMAT_2_TABLES = `
  CREATE TABLE projects (
    folder TEXT PRIMARY KEY, name TEXT NOT NULL, trusted INTEGER NOT NULL, listed INTEGER NOT NULL DEFAULT 0,
    agent TEXT, model TEXT, effort TEXT, mode TEXT, in_worktree INTEGER NOT NULL DEFAULT 0, base TEXT
  ) STRICT;
  CREATE TABLE workspaces (
    folder TEXT PRIMARY KEY, project TEXT NOT NULL REFERENCES projects,
    kind TEXT NOT NULL CHECK (kind IN ('checkout', 'worktree')), branch TEXT, base TEXT
  ) STRICT;
  CREATE TABLE port_blocks (workspace TEXT PRIMARY KEY, first_port INTEGER NOT NULL UNIQUE) STRICT;
  CREATE TABLE new_sessions (
    id TEXT PRIMARY KEY, agent TEXT NOT NULL, native_id TEXT, folder TEXT NOT NULL, title TEXT NOT NULL,
    mode TEXT NOT NULL, model TEXT, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL,
    archived INTEGER NOT NULL, usage TEXT NOT NULL, failure TEXT, effort TEXT,
    workspace TEXT NOT NULL REFERENCES workspaces, pinned INTEGER NOT NULL, unread INTEGER NOT NULL,
    change TEXT, reviewed TEXT,
    UNIQUE (agent, native_id)
  ) STRICT;
  CREATE TABLE rules (
    id TEXT PRIMARY KEY, project TEXT NOT NULL REFERENCES projects, folder TEXT NOT NULL, kind TEXT NOT NULL,
    ${list('prefix')}, wide INTEGER NOT NULL, site TEXT, tool TEXT, created_at INTEGER NOT NULL,
    CHECK (kind IN ('edit', 'web') OR kind = 'command' AND prefix NOT NULL OR kind = 'tool' AND tool NOT NULL)
  ) STRICT;
  CREATE TABLE pull_requests (
    holder TEXT PRIMARY KEY, repository TEXT NOT NULL, number INTEGER NOT NULL, branch TEXT NOT NULL, remote TEXT NOT NULL,
    is_stranger INTEGER NOT NULL, trusted_head TEXT,
    url TEXT NOT NULL, title TEXT NOT NULL, state TEXT NOT NULL, is_draft INTEGER NOT NULL,
    head TEXT NOT NULL, base TEXT NOT NULL, ${list('checks')} NOT NULL, verdict TEXT, review_id TEXT, review_author TEXT,
    unresolved INTEGER NOT NULL, has_conflicts INTEGER NOT NULL, ${list('methods')} NOT NULL, ${list('seen')} NOT NULL
  ) STRICT;

  CREATE TABLE models (
    agent TEXT NOT NULL, position INTEGER NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, description TEXT,
    ${list('efforts')},
    PRIMARY KEY (agent, position)
  ) STRICT;
  CREATE TABLE default_models (agent TEXT PRIMARY KEY, model TEXT NOT NULL) STRICT;
  CREATE TABLE slash_commands (
    agent TEXT NOT NULL, folder TEXT NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL, description TEXT,
    PRIMARY KEY (agent, folder, position)
  ) STRICT;

  CREATE TABLE session_views (${SESSION} PRIMARY KEY, viewed_at INTEGER NOT NULL) STRICT;
  CREATE TABLE dismissed_failures (${SESSION} PRIMARY KEY, failed_at INTEGER NOT NULL) STRICT;
  CREATE TABLE prompt_ids (${SESSION}, id TEXT NOT NULL, UNIQUE (session, id)) STRICT;
  CREATE TABLE handoff_bookmarks (
    ${SESSION} PRIMARY KEY, file TEXT NOT NULL, length INTEGER NOT NULL, format TEXT NOT NULL
  ) STRICT;

  CREATE TABLE checkpoint_ledgers (
    session TEXT PRIMARY KEY, git_folder TEXT, first_folder TEXT, skipped INTEGER NOT NULL,
    ${list('untold')} NOT NULL, warned TEXT
  ) STRICT;
  CREATE TABLE checkpoints (
    position INTEGER PRIMARY KEY, session TEXT NOT NULL, id TEXT NOT NULL, is_turn INTEGER NOT NULL, folder TEXT
  ) STRICT;
  CREATE INDEX checkpoints_by_session ON checkpoints (session);
  CREATE TABLE viewed_files (${SESSION}, path TEXT NOT NULL, before TEXT, after TEXT) STRICT;
  CREATE INDEX viewed_files_by_path ON viewed_files (session, path);

  CREATE TABLE fork_points (
    ${SESSION}, checkpoint TEXT NOT NULL, native_id TEXT, at TEXT, alone INTEGER NOT NULL,
    borrowed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (session, checkpoint)
  ) STRICT;
  CREATE TABLE chosen_forks (${SESSION} PRIMARY KEY, native_id TEXT, at TEXT, borrowed INTEGER NOT NULL) STRICT;
  CREATE TABLE conversation_ends (
    ${SESSION}, native_id TEXT NOT NULL, at TEXT NOT NULL, PRIMARY KEY (session, native_id)
  ) STRICT;
  CREATE TABLE conversation_jumps (
    position INTEGER PRIMARY KEY, ${SESSION}, to_item TEXT NOT NULL, at_item TEXT NOT NULL
  ) STRICT;
  CREATE INDEX conversation_jumps_by_session ON conversation_jumps (session);

  CREATE TABLE batches (
    id TEXT PRIMARY KEY, repository TEXT NOT NULL, root TEXT NOT NULL, specs_folder TEXT, base TEXT NOT NULL,
    folder TEXT NOT NULL, agent TEXT NOT NULL, mode TEXT NOT NULL, at_once INTEGER NOT NULL, review INTEGER NOT NULL,
    created_at INTEGER NOT NULL, cleaned_up INTEGER NOT NULL, pull_requests INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE workstreams (
    batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE, position INTEGER NOT NULL, id TEXT NOT NULL,
    file TEXT NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL, ${list('required_capabilities')} NOT NULL,
    adapter TEXT, ${list('depends_on')} NOT NULL, verify TEXT,
    agent TEXT NOT NULL, phase TEXT NOT NULL, halt_kind TEXT, halt_problem TEXT,
    branch TEXT NOT NULL, worktree TEXT NOT NULL, checkout TEXT NOT NULL, start TEXT,
    ${list('copied')} NOT NULL, ${list('unticked')}, ${list('hooked')},
    session TEXT NOT NULL, ${list('side_sessions')} NOT NULL,
    feedback TEXT, told INTEGER NOT NULL, repairs INTEGER NOT NULL, landed INTEGER NOT NULL,
    range_from TEXT, range_to TEXT, diff_files INTEGER, diff_added INTEGER, diff_removed INTEGER,
    retired INTEGER NOT NULL, started_at INTEGER, ended_at INTEGER, made_branch TEXT, squash_message TEXT,
    stacked_on TEXT, skips_setup INTEGER NOT NULL,
    PRIMARY KEY (batch, id)
  ) STRICT;

  CREATE TABLE plan_proposals (
    specs_folder TEXT PRIMARY KEY, session TEXT, digest TEXT NOT NULL,
    ${list('workstreams')} NOT NULL, ${list('advice')} NOT NULL
  ) STRICT;
  CREATE TABLE spec_reviews (
    specs_folder TEXT NOT NULL, position INTEGER NOT NULL, spec TEXT NOT NULL, session TEXT, digest TEXT NOT NULL,
    ready INTEGER NOT NULL, summary TEXT NOT NULL, ${list('open_questions')} NOT NULL,
    PRIMARY KEY (specs_folder, position)
  ) STRICT;
  CREATE TABLE plan_orders (
    specs_folder TEXT NOT NULL, position INTEGER NOT NULL, spec TEXT NOT NULL, PRIMARY KEY (specs_folder, position)
  ) STRICT;

  CREATE TABLE last_commit (id TEXT NOT NULL) STRICT;
  INSERT INTO last_commit VALUES ('');
  CREATE TABLE search_progress (next_chunk INTEGER NOT NULL, merge_owed INTEGER NOT NULL) STRICT;
  CREATE TABLE upgrade_tasks (name TEXT PRIMARY KEY) STRICT;
  CREATE TABLE unreadable_records (
    key TEXT NOT NULL, value TEXT NOT NULL, reason TEXT NOT NULL, reported INTEGER NOT NULL
  ) STRICT;`
