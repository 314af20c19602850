import type { DatabaseSync } from 'node:sqlite'
import { createStatements, type Statements } from '../statements.ts'
import { moveProjects } from './format-2-projects.ts'
import { FORMAT_2_TABLES } from './format-2-tables.ts'
import { moveBatches, movePlans } from './format-2-workstreams.ts'
import { parseList, readStateRecords, type StateRecords } from './state-records.ts'

// The tables are STRICT and have checks, so they themselves refuse a record of the wrong shape.

function moveProgress(sql: Statements, records: StateRecords): void {
  // The index itself knows the highest number in use, should the record be missing or damaged.
  const highestChunk = `SELECT max(id) + 1 AS next FROM search_text_docsize
                        UNION ALL SELECT max(first + length(kinds)) FROM search_items
                        UNION ALL SELECT max(first + count) FROM search_garbage
                        UNION ALL SELECT CAST(? AS INTEGER)`
  const insert = `INSERT INTO search_progress
                  SELECT max(next), EXISTS (SELECT 1 FROM state WHERE key = 'merge-owed') FROM (${highestChunk})`
  sql.run(insert, records.get('next-chunk') ?? '0')
  records.drop('next-chunk')
  records.drop('batch')
}

/** Notes the work that only the host can do, because it takes git or the agents' definitions. */
function addUpgradeTasks(sql: Statements, records: StateRecords): void {
  const addTask = 'INSERT INTO upgrade_tasks SELECT ? WHERE EXISTS (SELECT 1 FROM sessions)'
  if (records.get('trust') === undefined) sql.run(addTask, 'trust-session-folders')
  if (records.get('checkpoint-refs-moved') === undefined) sql.run(addTask, 'move-checkpoint-refs')
  records.drop('checkpoint-refs-moved')
}

function moveAgentOffers(sql: Statements, records: StateRecords): void {
  records.moveEach('models', (json) => {
    sql.run(
      `INSERT INTO models SELECT ?1 ->> 0, key, value ->> 'id', value ->> 'name', value ->> 'description',
         value ->> 'efforts' FROM json_each(?1, '$[1]')`,
      json,
    )
  })
  for (const key of records.keysUnder('commands:')) {
    const [, agent = '', ...folder] = key.split(':')
    records.move(key, (json) => {
      parseList(json)
      const insert = `INSERT INTO slash_commands SELECT ?, ?, key, value ->> 'name', value ->> 'description'
                      FROM json_each(?)`
      sql.run(insert, agent, folder.join(':'), json)
    })
  }
}

function moveSessionMarks(sql: Statements, records: StateRecords): void {
  records.move('selected', (session) => {
    sql.run('INSERT INTO session_views SELECT id, updated_at FROM sessions WHERE id = ?', session)
  })
  records.move('dismissed', (json) => {
    const insert = `INSERT INTO dismissed_failures SELECT key, value FROM json_each(?)
                    WHERE key IN (SELECT id FROM sessions)`
    sql.run(insert, json)
  })
  records.moveEach('handoffs', (json) => {
    sql.run(
      `INSERT INTO handoff_bookmarks SELECT id, ?1 ->> '$[1].file', ?1 ->> '$[1].length', ?1 ->> '$[1].format'
       FROM sessions WHERE id = ?1 ->> 0`,
      json,
    )
  })
}

function insertLedger(sql: Statements, session: string, json: string): void {
  sql.run(
    `INSERT INTO checkpoint_ledgers VALUES (?1, ?2 ->> 'gitFolder', ?2 ->> '$.moves.firstFolder',
       ifnull(?2 ->> 'skipped', 0), ?2 ->> 'untold', ?2 ->> 'warned')`,
    session,
    json,
  )
  sql.run(
    `INSERT INTO checkpoints SELECT NULL, ?1, turn.value, 1, moved.value FROM json_each(?2, '$.turns') AS turn
     LEFT JOIN json_each(?2, '$.moves.folders') AS moved ON moved.key = turn.value ORDER BY turn.key`,
    session,
    json,
  )
  sql.run(
    `INSERT INTO checkpoints SELECT NULL, ?1, key, 0, value FROM json_each(?2, '$.moves.folders')
     WHERE key NOT IN (SELECT value FROM json_each(?2, '$.turns'))`,
    session,
    json,
  )
}

function insertForks(sql: Statements, session: string, json: string): void {
  if (!sql.get('SELECT 1 FROM sessions WHERE id = ?', session)) return
  const inserts = [
    `INSERT INTO fork_points (session, checkpoint, native_id, at, alone)
     SELECT ?1, key, value ->> 'nativeId', value ->> 'at', ifnull(value ->> 'alone', 0)
     FROM json_each(?2, '$.points')`,
    `INSERT INTO conversation_ends SELECT ?1, key, value FROM json_each(?2, '$.ends')`,
    `INSERT INTO chosen_forks SELECT ?1, ?2 ->> '$.chosen.nativeId', ?2 ->> '$.chosen.at', 0
     WHERE ?2 ->> 'chosen' NOT NULL`,
    `INSERT INTO conversation_jumps SELECT NULL, ?1, value ->> 'to', value ->> 'at' FROM json_each(?2, '$.jumps')
     ORDER BY key`,
  ]
  for (const insert of inserts) sql.run(insert, session, json)
}

function moveRewindPoints(sql: Statements, records: StateRecords): void {
  for (const key of records.keysUnder('checkpoints:')) {
    records.move(key, (json) => insertLedger(sql, key.slice('checkpoints:'.length), json))
  }
  for (const key of records.keysUnder('forks:')) {
    records.move(key, (json) => insertForks(sql, key.slice('forks:'.length), json))
  }
}

/** Moves the JSON under the keys of `state` into tables, and gives each session a workspace. */
export function migrateToFormat2(db: DatabaseSync): void {
  db.exec(FORMAT_2_TABLES)
  const sql = createStatements(db)
  const records = readStateRecords(db)
  moveProgress(sql, records)
  addUpgradeTasks(sql, records)
  moveAgentOffers(sql, records)
  moveSessionMarks(sql, records)
  moveRewindPoints(sql, records)
  moveBatches(sql, records)
  movePlans(sql, records)
  moveProjects(sql, records)
  records.keepRest()
  db.exec('DROP TABLE state; DROP TABLE sessions; ALTER TABLE new_sessions RENAME TO sessions')
}
