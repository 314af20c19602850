import { SEARCH_SCHEMA } from './format-1-search.ts'

export const itemTable = (table: string, key: string, owners: string) =>
  `CREATE TABLE ${table} (
     ${key} TEXT NOT NULL REFERENCES ${owners} ON DELETE CASCADE, position INTEGER NOT NULL,
     ordinal INTEGER NOT NULL, parent TEXT NOT NULL, kind TEXT NOT NULL, preview TEXT NOT NULL, body BLOB,
     UNIQUE (${key}, position, ordinal)
   ) STRICT;
   CREATE INDEX ${table}_by_parent ON ${table} (${key}, parent, position, ordinal);
   CREATE INDEX ${table}_todos ON ${table} (${key}, position, ordinal) WHERE kind = 'todos';`

/** The tables of release 0.1.0. */
export const FORMAT_1 = `CREATE TABLE sessions (
     id TEXT PRIMARY KEY, agent TEXT NOT NULL, native_id TEXT, folder TEXT NOT NULL, title TEXT NOT NULL,
     mode TEXT NOT NULL, model TEXT, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL,
     archived INTEGER NOT NULL, usage TEXT NOT NULL, failure TEXT, effort TEXT,
     UNIQUE (agent, native_id)
   ) STRICT;
   CREATE TABLE unsent (
     session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, kind TEXT NOT NULL, text TEXT NOT NULL,
     UNIQUE (session, kind)
   ) STRICT;
   CREATE TABLE aliases (
     name TEXT PRIMARY KEY, session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, note TEXT NOT NULL
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX aliases_by_session ON aliases (session);
   CREATE TABLE runs (
     session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, first INTEGER NOT NULL,
     end INTEGER, format TEXT NOT NULL, parser TEXT,
     PRIMARY KEY (session, first)
   ) STRICT, WITHOUT ROWID;
   CREATE TABLE log (
     session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, first INTEGER NOT NULL,
     count INTEGER NOT NULL, compressed INTEGER NOT NULL, data BLOB NOT NULL,
     UNIQUE (session, first)
   ) STRICT;
   ${itemTable('items', 'session', 'sessions')}
   ${SEARCH_SCHEMA}
   CREATE TABLE layers (
     id TEXT PRIMARY KEY, session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, tag TEXT NOT NULL,
     done INTEGER NOT NULL, shown INTEGER NOT NULL,
     UNIQUE (session, tag)
   ) STRICT;
   ${itemTable('layer_items', 'layer', 'layers')}
   CREATE TABLE decisions (
     id INTEGER PRIMARY KEY, session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, ts INTEGER NOT NULL,
     decider TEXT, words TEXT NOT NULL, decision TEXT NOT NULL
   ) STRICT;
   CREATE INDEX decisions_by_session ON decisions (session);
   CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;`
