/** The tables that a release's fixture may leave empty, each with its reason. */
export const RIGHTLY_EMPTY = {
  handoff_bookmarks: 'has a row only while an agent is in its own terminal',
  search_pending: 'is emptied as soon as the index has caught up',
  upgrade_tasks: 'is filled only by an upgrade',
  unreadable_records: 'is filled only by an upgrade',
}

/** Without those that SQLite keeps for itself. */
export const LIST_TABLES = `SELECT name FROM pragma_table_list
  WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY name`
