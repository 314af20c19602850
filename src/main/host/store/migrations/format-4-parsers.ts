/** An addon's parser now makes a session's only items, so the second layer goes. It was a cache. */
export const PARSERS = `
  DROP TABLE layer_items;
  DROP TABLE layers;
  CREATE TABLE addon_parsers (
    agent TEXT PRIMARY KEY, addon TEXT NOT NULL, version TEXT NOT NULL, file TEXT NOT NULL, source TEXT NOT NULL
  ) STRICT;
`
