const forget = (row: 'OLD' | 'NEW') => `
  DELETE FROM search_filters WHERE (session, position, ordinal) = (${row}.session, ${row}.position, ${row}.ordinal);
  DELETE FROM search_pending WHERE (session, position, ordinal) = (${row}.session, ${row}.position, ${row}.ordinal);`
const enqueue = `${forget('NEW')} INSERT INTO search_pending VALUES (NEW.session, NEW.position, NEW.ordinal);`

/**
 * The search index becomes a filter for each kind of text in an item, and is made again in the background.
 * Triggers note each change of an item in the change's own transaction, so no kill can put the index out of step.
 * When `fold`, `passagesOf` or `filterOf` changes, a later step must drop the filters and make every item pending.
 */
export const FORMAT_5 = `
  DROP TRIGGER item_inserted;
  DROP TRIGGER item_updated;
  DROP TRIGGER item_deleted;
  DROP TABLE search_items;
  DROP TABLE search_garbage;
  DROP TABLE search_progress;
  DROP TABLE search_text;
  CREATE TABLE search_pending (
    session TEXT NOT NULL, position INTEGER NOT NULL, ordinal INTEGER NOT NULL,
    PRIMARY KEY (session, position, ordinal)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE search_filters (
    session TEXT NOT NULL, position INTEGER NOT NULL, ordinal INTEGER NOT NULL,
    kind TEXT NOT NULL, filter BLOB NOT NULL,
    UNIQUE (session, position, ordinal, kind)
  ) STRICT;
  INSERT INTO search_pending SELECT session, position, ordinal FROM items;
  CREATE TRIGGER item_inserted AFTER INSERT ON items BEGIN ${enqueue} END;
  CREATE TRIGGER item_updated AFTER UPDATE ON items BEGIN ${enqueue} END;
  CREATE TRIGGER item_deleted AFTER DELETE ON items BEGIN ${forget('OLD')} END;`
