const enqueue = `DELETE FROM search_items WHERE (session, position, ordinal) = (NEW.session, NEW.position, NEW.ordinal);
                 INSERT INTO search_items VALUES (NEW.session, NEW.position, NEW.ordinal, 1, NULL, '');`

/** The search index of formats 1 to 4. */
export const SEARCH_SCHEMA = `
  CREATE TABLE search_items (
    session TEXT NOT NULL, position INTEGER NOT NULL, ordinal INTEGER NOT NULL,
    pending INTEGER NOT NULL, first INTEGER, kinds TEXT NOT NULL,
    PRIMARY KEY (session, position, ordinal)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX search_items_pending ON search_items (pending) WHERE pending = 1;
  CREATE TABLE search_garbage (first INTEGER PRIMARY KEY, count INTEGER NOT NULL) STRICT;
  CREATE VIRTUAL TABLE search_text USING fts5 (
    text, tokenize = 'trigram case_sensitive 1', detail = none, content = '', contentless_delete = 1
  );
  INSERT INTO search_text (search_text, rank) VALUES ('deletemerge', 2);
  CREATE TRIGGER item_inserted AFTER INSERT ON items BEGIN ${enqueue} END;
  CREATE TRIGGER item_updated AFTER UPDATE ON items BEGIN ${enqueue} END;
  CREATE TRIGGER item_deleted AFTER DELETE ON items BEGIN
    DELETE FROM search_items WHERE (session, position, ordinal) = (OLD.session, OLD.position, OLD.ordinal);
  END;
  CREATE TRIGGER chunks_dropped AFTER DELETE ON search_items WHEN OLD.kinds <> '' BEGIN
    INSERT INTO search_garbage VALUES (OLD.first, length(OLD.kinds));
  END;`
