import type { Statements } from '../statements.ts'
import { parseList, type StateRecords } from './state-records.ts'

const INSERT_BATCH = `
  INSERT INTO batches VALUES (?1 ->> 'id', ?1 ->> 'repository', ?1 ->> 'root', ?1 ->> 'specsFolder', ?1 ->> 'base',
    ?1 ->> 'folder', ?1 ->> '$.options.agent', ?1 ->> '$.options.mode', ?1 ->> '$.options.atOnce',
    ?1 ->> '$.options.review', ?1 ->> 'createdAt', ?2, 0)`

/** Format 1 marked an agent that changed nothing only by this sentence. */
const HALT_KIND = `
  iif(?3 ->> '$.halt.problem' = 'The agent changed nothing. Read its session to see why, then tell it more or retry.',
    'unchanged', ?3 ->> '$.halt.kind')`

const INSERT_WORKSTREAM = `
  INSERT INTO workstreams VALUES (?1, ?2, ?3 ->> '$.spec.id', ?3 ->> '$.spec.file', ?3 ->> '$.spec.title',
    ?3 ->> '$.spec.body', ?3 ->> '$.spec.requiredCapabilities', ?3 ->> '$.spec.adapter', ?3 ->> '$.spec.dependsOn',
    ?3 ->> '$.spec.verify', ?3 ->> 'agent', ?3 ->> 'phase', ${HALT_KIND}, ?3 ->> '$.halt.problem',
    ?3 ->> 'branch', ?3 ->> 'worktree', ?3 ->> 'checkout', ?3 ->> 'start', ?3 ->> 'copied', ?3 ->> 'unticked',
    ?3 ->> 'hooked', ?3 ->> 'session', ?3 ->> 'sideSessions', ?3 ->> 'feedback', ifnull(?3 ->> 'told', 0),
    ?3 ->> 'repairs', ifnull(?3 ->> 'landed', 0), ?3 ->> '$.range.from', ?3 ->> '$.range.to', ?3 ->> '$.diff.files',
    ?3 ->> '$.diff.added', ?3 ->> '$.diff.removed', ifnull(?3 ->> 'retired', 0), ?3 ->> 'startedAt', ?3 ->> 'endedAt',
    NULL, NULL, NULL, 0)`

function outlineOf(sql: Statements, json: string): { id: string; workstreams: unknown[] } {
  const query = "SELECT ?1 ->> 'id' AS id, ?1 -> 'workstreams' AS workstreams"
  const row = sql.get<{ id: string; workstreams: string | null }>(query, json)
  if (!row?.workstreams) throw new Error('It has no list of workstreams.')
  return { id: row.id, workstreams: parseList(row.workstreams) }
}

/** A batch with a workstream that cannot be read is left out whole, since the others may depend on that one. */
function insertBatch(sql: Statements, records: StateRecords, json: string): void {
  const { id, workstreams } = outlineOf(sql, json)
  const keys = workstreams.map((spec) => `job:${id}:${spec}`)
  sql.run(INSERT_BATCH, json, 0)
  for (const [position, key] of keys.entries()) sql.run(INSERT_WORKSTREAM, id, position, records.get(key) ?? null)
  for (const key of keys) records.drop(key)
}

function insertCleanedBatch(sql: Statements, json: string): void {
  const { id, workstreams } = outlineOf(sql, json)
  // A batch that was taken up again has both records, and this is the older one.
  if (sql.get('SELECT 1 FROM batches WHERE id = ?', id)) return
  sql.run(INSERT_BATCH, json, 1)
  for (const [position, workstream] of workstreams.entries()) {
    sql.run(INSERT_WORKSTREAM, id, position, JSON.stringify(workstream))
  }
}

export function moveBatches(sql: Statements, records: StateRecords): void {
  records.move('jobs', (ids) => {
    for (const id of parseList(ids)) records.move(`job:${id}`, (json) => insertBatch(sql, records, json))
  })
  for (const key of records.keysUnder('cleaned-job:')) records.move(key, (json) => insertCleanedBatch(sql, json))
}

function insertPlan(sql: Statements, specsFolder: string, json: string): void {
  sql.run(
    `INSERT INTO plan_proposals SELECT ?1, ?2 ->> '$.proposal.session', ?2 ->> '$.proposal.digest',
       ?2 ->> '$.proposal.answer.workstreams', ?2 ->> '$.proposal.answer.advice' WHERE ?2 ->> 'proposal' NOT NULL`,
    specsFolder,
    json,
  )
  sql.run(
    `INSERT INTO spec_reviews SELECT ?1, key, value ->> 'id', value ->> 'session', value ->> 'digest',
       value ->> '$.answer.ready', value ->> '$.answer.summary', value ->> '$.answer.openQuestions'
     FROM json_each(?2, '$.reviews')`,
    specsFolder,
    json,
  )
}

export function movePlans(sql: Statements, records: StateRecords): void {
  for (const key of records.keysUnder('plan:')) {
    records.move(key, (json) => insertPlan(sql, key.slice('plan:'.length), json))
  }
  for (const key of records.keysUnder('plan-order:')) {
    records.move(key, (json) => {
      sql.run('INSERT INTO plan_orders SELECT ?, key, value FROM json_each(?)', key.slice('plan-order:'.length), json)
    })
  }
}
