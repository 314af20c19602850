import { count } from '#core/text.ts'
import type { Spec } from '#core/workstreams/spec.ts'
import { type BatchView, durationOf, type WorkstreamView } from '#core/workstreams/view.ts'
import { FAILURE, plain, print, printJson, table } from '../output.ts'
import { plainLines } from '../terminal.ts'
import type { Denial } from './follower.ts'

type Standing = Pick<BatchView, 'repository' | 'specsFolder' | 'base' | 'workstreams'> &
  Partial<Pick<BatchView, 'state'>>

/** A spec that no run has taken up is `new`. */
type Row = Pick<WorkstreamView, 'id' | 'title' | 'dependsOn'> &
  Partial<Omit<WorkstreamView, 'state'>> & { state: WorkstreamView['state'] | 'new' }

const dateOf = (time: number | undefined) => (time === undefined ? null : new Date(time).toISOString())

/** A workstream as scripts see it. These names are public. */
function describe({ id, title, dependsOn, state, costUsd = 0, startedAt, endedAt, ...row }: Row) {
  const optional = ['file', 'agent', 'step', 'problem', 'session', 'branch', 'worktree', 'diff'] as const
  const rest = Object.fromEntries(optional.map((name) => [name, row[name] ?? null]))
  const pullRequest = row.pullRequest ? { number: row.pullRequest.number, url: row.pullRequest.url } : null
  return {
    id,
    title,
    dependsOn,
    state,
    ...rest,
    pullRequest,
    costUsd,
    startedAt: dateOf(startedAt),
    endedAt: dateOf(endedAt),
    durationMs: durationOf({ ...row, startedAt, endedAt }, Date.now()) ?? null,
  }
}

function cellsOf({ id, state, agent = '', diff, costUsd, step = '', problem, ...times }: Row) {
  const duration = durationOf(times, Date.now())
  const seconds = duration === undefined ? undefined : Math.round(duration / 1000)
  return [
    id,
    state,
    agent,
    diff ? `${count(diff.files, 'file')} +${diff.added} -${diff.removed}` : '',
    costUsd ? `$${costUsd.toFixed(2)}` : '',
    seconds === undefined ? '' : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`,
    problem || step.toLowerCase() === state ? '' : step,
  ]
}

/** Prints how a folder of specs stands, and gives the exit code. */
export async function report(
  batch: Standing,
  { json, fresh = [], denied = [] }: { json: boolean; fresh?: Spec[]; denied?: Denial[] },
): Promise<number> {
  const { repository, specsFolder, base } = batch
  const rows: Row[] = [...batch.workstreams, ...fresh.map((spec) => ({ ...spec, state: 'new' as const }))]
  const merged = rows.filter(({ state }) => state === 'merged').length
  const published = rows.filter(({ state }) => state === 'published')
  const done = merged + published.length === rows.length
  const stateWhenDone = published.length > 0 ? 'published' : 'merged'
  const stateAtRest = done ? stateWhenDone : 'unfinished'
  const state = batch.state === 'running' ? 'running' : stateAtRest

  if (json) await printJson({ repository, specsFolder, base, state, workstreams: rows.map(describe), denied })
  else {
    await print(table([['WORKSTREAM', 'STATE', 'AGENT', 'DIFF', 'COST', 'TIME', 'NOW'], ...rows.map(cellsOf)]))
    for (const { id, problem } of rows) if (problem) await print(`\n${plain(id)}:\n${plainLines(problem, '  ')}\n`)
    if (published.length > 0)
      await print(`\n${table(published.map(({ id, pullRequest }) => [id, pullRequest?.url ?? '']))}`)
    if (denied.length > 0) await print('\nDenied, with no terminal to ask on:\n')
    for (const { about, request } of denied) await print(`  ${plain(`${about}: ${request}`)}\n`)
    const inReview = rows.some((row) => row.state === 'review')
    const advice = inReview ? ' The diffs wait for your review in the app.' : ' `signalbox run` takes up the rest.'
    const open = published.length > 0 ? `, and ${count(published.length, 'pull request')} open` : ''
    const next = state === 'unfinished' ? advice : ''
    await print(`\n${merged} of ${rows.length} merged into ${plain(base)}${open}.${next}\n`)
  }
  return done ? 0 : FAILURE
}
