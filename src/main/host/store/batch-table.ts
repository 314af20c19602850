import type { Mode } from '#core/policy/request.ts'
import type { Batch, Halt, Phase, Workstream } from '#core/workstreams/batch.ts'
import { listColumn, listIn, type Statements } from './statements.ts'

/** A batch, with only those of its workstreams that have changed, so that a change writes no other spec. */
export interface BatchChange {
  batch: Omit<Batch, 'workstreams'>
  /** The ids of all its workstreams. Any other is deleted. */
  order: string[]
  changed: Workstream[]
}

/** Batches and their workstreams. */
export interface BatchTable {
  /** Oldest first, and without those that have been cleaned up. */
  list(): Batch[]
  /** The batch from which a session's worktree can be made again after its cleanup. */
  cleanedBatchOf(session: string): Batch | undefined
  save(change: BatchChange): void
  /** Takes a batch off the list. It is kept for as long as one of its sessions could go on. */
  markCleaned(id: string): void
  /** Deletes the cleaned batches whose sessions are all gone. */
  prune(): void
}

interface BatchRow {
  id: string
  repository: string
  root: string
  specs_folder: string | null
  base: string
  folder: string
  agent: string
  mode: Mode
  at_once: number
  review: number
  pull_requests: number
  created_at: number
}

interface WorkstreamRow {
  batch: string
  position: number
  id: string
  file: string
  title: string
  body: string
  required_capabilities: string | null
  adapter: string | null
  depends_on: string | null
  verify: string | null
  agent: string
  phase: Phase
  halt_kind: Halt['kind'] | null
  halt_problem: string | null
  branch: string
  worktree: string
  checkout: Workstream['checkout']
  start: string | null
  copied: string | null
  unticked: string | null
  hooked: string | null
  session: string
  side_sessions: string | null
  feedback: string | null
  told: number
  repairs: number
  landed: number
  range_from: string | null
  range_to: string | null
  diff_files: number | null
  diff_added: number | null
  diff_removed: number | null
  retired: number
  started_at: number | null
  ended_at: number | null
  rested_ms: number | null
  made_branch: string | null
  squash_message: string | null
  stacked_on: string | null
  skips_setup: number
  awaits_commit: number
}

/** Node reads a text only up to its first zero byte. A spec or a command's output may hold one, so these come as JSON. */
interface WholeTexts {
  texts: string
}

const SELECT_WORKSTREAMS = `SELECT *, json_array(body, feedback, halt_problem) AS texts FROM workstreams
                            WHERE batch = ? ORDER BY position`

const flagIn = (column: number): true | undefined => column === 1 || undefined

function rowOf(batch: string, position: number, workstream: Workstream): WorkstreamRow {
  const { spec, halt, range, diff } = workstream
  return {
    batch,
    position,
    id: spec.id,
    file: spec.file,
    title: spec.title,
    body: spec.body,
    required_capabilities: listColumn(spec.requiredCapabilities),
    adapter: spec.adapter ?? null,
    depends_on: listColumn(spec.dependsOn),
    verify: spec.verify ?? null,
    agent: workstream.agent,
    phase: workstream.phase,
    halt_kind: halt?.kind ?? null,
    halt_problem: halt?.problem ?? null,
    branch: workstream.branch,
    worktree: workstream.worktree,
    checkout: workstream.checkout,
    start: workstream.start ?? null,
    copied: listColumn(workstream.copied),
    unticked: listColumn(workstream.unticked),
    hooked: listColumn(workstream.hooked),
    session: workstream.session,
    side_sessions: listColumn(workstream.sideSessions),
    feedback: workstream.feedback ?? null,
    told: Number(workstream.told === true),
    repairs: workstream.repairs,
    landed: Number(workstream.landed === true),
    range_from: range?.from ?? null,
    range_to: range?.to ?? null,
    diff_files: diff?.files ?? null,
    diff_added: diff?.added ?? null,
    diff_removed: diff?.removed ?? null,
    retired: Number(workstream.retired === true),
    started_at: workstream.startedAt ?? null,
    ended_at: workstream.endedAt ?? null,
    rested_ms: workstream.restedMs ?? null,
    made_branch: workstream.madeBranch ?? null,
    squash_message: workstream.squashMessage ?? null,
    stacked_on: workstream.stackedOn ?? null,
    skips_setup: Number(workstream.skipsSetup === true),
    awaits_commit: Number(workstream.awaitsCommit === true),
  }
}

function workstreamOf(row: WorkstreamRow & WholeTexts): Workstream {
  const [body, feedback, problem]: [string, string | null, string | null] = JSON.parse(row.texts)
  const workstream: Workstream = {
    spec: {
      id: row.id,
      file: row.file,
      title: row.title,
      body,
      requiredCapabilities: listIn(row.required_capabilities) ?? [],
      adapter: row.adapter ?? undefined,
      dependsOn: listIn(row.depends_on) ?? [],
      verify: row.verify ?? undefined,
    },
    agent: row.agent,
    phase: row.phase,
    branch: row.branch,
    worktree: row.worktree,
    checkout: row.checkout,
    start: row.start ?? undefined,
    copied: listIn(row.copied) ?? [],
    unticked: listIn(row.unticked),
    hooked: listIn(row.hooked),
    session: row.session,
    sideSessions: listIn(row.side_sessions) ?? [],
    feedback: feedback ?? undefined,
    told: flagIn(row.told),
    repairs: row.repairs,
    landed: flagIn(row.landed),
    retired: flagIn(row.retired),
    startedAt: row.started_at ?? undefined,
    endedAt: row.ended_at ?? undefined,
    restedMs: row.rested_ms ?? undefined,
    madeBranch: row.made_branch ?? undefined,
    squashMessage: row.squash_message ?? undefined,
    stackedOn: row.stacked_on ?? undefined,
    skipsSetup: flagIn(row.skips_setup),
    awaitsCommit: flagIn(row.awaits_commit),
  }
  if (row.halt_kind !== null) workstream.halt = { kind: row.halt_kind, problem: problem ?? undefined }
  if (row.range_from !== null && row.range_to !== null) workstream.range = { from: row.range_from, to: row.range_to }
  if (row.diff_files !== null) {
    workstream.diff = { files: row.diff_files, added: row.diff_added ?? 0, removed: row.diff_removed ?? 0 }
  }
  return workstream
}

export function createBatchTable(sql: Statements): BatchTable {
  function batchOf(row: BatchRow): Batch {
    const workstreams = sql.all<WorkstreamRow & WholeTexts>(SELECT_WORKSTREAMS, row.id)
    return {
      id: row.id,
      repository: row.repository,
      root: row.root,
      specsFolder: row.specs_folder ?? undefined,
      base: row.base,
      folder: row.folder,
      options: {
        agent: row.agent,
        mode: row.mode,
        atOnce: row.at_once,
        review: row.review === 1,
        pullRequests: flagIn(row.pull_requests),
      },
      createdAt: row.created_at,
      workstreams: workstreams.map(workstreamOf),
    }
  }

  /** Only its options ever change. */
  function saveBatch(batch: BatchChange['batch']): void {
    const { id, repository, root, specsFolder, base, folder, options, createdAt } = batch
    sql.run(
      `INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?) ON CONFLICT DO UPDATE SET
         (agent, mode, at_once, review, cleaned_up, pull_requests) =
         (excluded.agent, excluded.mode, excluded.at_once, excluded.review, 0, excluded.pull_requests)`,
      ...[id, repository, root, specsFolder ?? null, base, folder],
      ...[options.agent, options.mode, options.atOnce, Number(options.review), createdAt],
      Number(options.pullRequests === true),
    )
  }

  function prune(): void {
    sql.run(`DELETE FROM batches WHERE cleaned_up AND NOT EXISTS
               (SELECT 1 FROM workstreams JOIN sessions ON sessions.id = session WHERE batch = batches.id)`)
  }

  return {
    prune,
    list: () => sql.all<BatchRow>('SELECT * FROM batches WHERE NOT cleaned_up ORDER BY rowid').map(batchOf),

    cleanedBatchOf(session) {
      const query = 'SELECT * FROM batches WHERE cleaned_up AND id IN (SELECT batch FROM workstreams WHERE session = ?)'
      const row = sql.get<BatchRow>(query, session)
      return row && batchOf(row)
    },

    save({ batch, order, changed }) {
      saveBatch(batch)
      const ids = JSON.stringify(order)
      sql.run('DELETE FROM workstreams WHERE batch = ? AND id NOT IN (SELECT value FROM json_each(?))', batch.id, ids)
      for (const workstream of changed) {
        sql.put('workstreams', rowOf(batch.id, order.indexOf(workstream.spec.id), workstream))
      }
      const reorder = `UPDATE workstreams SET position = listed.key FROM json_each(?) AS listed
                       WHERE batch = ? AND workstreams.id = listed.value AND position <> listed.key`
      sql.run(reorder, ids, batch.id)
    },

    markCleaned(id) {
      sql.run('UPDATE batches SET cleaned_up = 1 WHERE id = ?', id)
      prune()
    },
  }
}
