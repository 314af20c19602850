/** The tables that a release's fixture may leave empty, each with its reason. */
export const RIGHTLY_EMPTY = {
  handoff_bookmarks: 'has a row only while an agent is in its own terminal',
  search_garbage: 'is emptied as soon as the index is tidied',
  upgrade_tasks: 'is filled only by an upgrade',
  unreadable_records: 'is filled only by an upgrade',
}

/** Without those that SQLite keeps for itself and for the search index. */
export const LIST_TABLES = `SELECT name FROM pragma_table_list
  WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT LIKE 'sqlite_%' ORDER BY name`
