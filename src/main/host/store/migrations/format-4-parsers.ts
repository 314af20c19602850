/** An addon's parser now makes a session's only items, so the second layer goes. It was a cache. A run names its agent, since a session can change that. */
export const PARSERS = `
  DROP TABLE layer_items;
  DROP TABLE layers;
  CREATE TABLE addon_parsers (
    agent TEXT PRIMARY KEY, addon TEXT NOT NULL, version TEXT NOT NULL, file TEXT NOT NULL, source TEXT NOT NULL
  ) STRICT;
  ALTER TABLE runs ADD COLUMN agent TEXT NOT NULL DEFAULT '';
  UPDATE runs SET agent = ifnull((SELECT agent FROM sessions WHERE id = session), '');
`
