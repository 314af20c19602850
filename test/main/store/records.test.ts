import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { NO_USAGE } from '#core/session/session.ts'
import { openDatabase } from '#main/host/store/database.ts'
import { createEngine } from '#main/host/store/engine.ts'
import { batchWrite } from '#main/host/workstreams/batch-runner.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { WORKSPACE_WRITES } from '../../support/workspace.ts'

const record = {
  ...{ id: 's', agent: 'a', folder: '/f', workspace: '/f', title: '', nativeId: null, mode: 'ask', model: null },
  ...{ createdAt: 0, updatedAt: 0, archived: false, usage: NO_USAGE, failure: null },
}

function open() {
  const engine = createEngine(openDatabase(join(scratchFolder(), 'test.db'), 'write').value)
  onTestFinished(engine.close)
  const commit = (...writes) => expect(engine.commit(crypto.randomUUID(), writes).refused).toEqual([])
  commit(...WORKSPACE_WRITES, { op: 'session', record })
  return { engine, commit }
}

const workstream = (id, more) => ({
  spec: { id, file: `${id}.md`, title: id, body: 'Größe', requiredCapabilities: [], dependsOn: [] },
  ...{ agent: 'a', phase: 'queued', branch: id, worktree: `/w/${id}`, checkout: 'none', copied: [] },
  ...{ session: id, sideSessions: [], repairs: 0, ...more },
})
const outline = {
  ...{ id: 'b', repository: '/f', root: 'r', specsFolder: '/f/specs', base: 'main', folder: '/w', createdAt: 1 },
  options: { agent: 'a', mode: 'ask', atOnce: 2, review: false },
}

test('a batch comes back as it was written, after changes, a new order and a removal', () => {
  const { engine, commit } = open()
  const full = workstream('full', {
    ...{ halt: { kind: 'failed', problem: 'Output with a \0 in it' }, start: 'c', unticked: ['not UTF-8: \udcff'] },
    ...{ hooked: ['h'], feedback: 'Again', told: true, landed: true, retired: true, startedAt: 1, endedAt: 2 },
    ...{ range: { from: 'a', to: 'b' }, diff: { files: 0, added: 0, removed: 0 } },
  })
  const first = { ...outline, workstreams: [workstream('one'), workstream('two'), full] }
  commit(batchWrite(first))
  expect(engine.batches()).toEqual([first])

  const options = { ...outline.options, mode: 'auto', review: true }
  const next = { ...outline, options, workstreams: [full, workstream('new'), workstream('one', { phase: 'working' })] }
  commit(batchWrite(next, first))
  expect(engine.batches()).toEqual([next])
})

test('a cleaned batch is kept for its session, can be taken up again, and is not kept without one', () => {
  const { engine, commit } = open()
  const batch = { ...outline, workstreams: [workstream('s')] }
  const orphan = { ...outline, id: 'orphan', workstreams: [workstream('gone')] }
  commit(batchWrite(batch), batchWrite(orphan), { op: 'batch-cleaned', id: 'b' }, { op: 'batch-cleaned', id: 'orphan' })
  expect([engine.batches(), engine.cleanedBatchOf('s'), engine.cleanedBatchOf('gone')]).toEqual([[], batch, undefined])
  commit(batchWrite(batch))
  expect([engine.batches(), engine.cleanedBatchOf('s')]).toEqual([[batch], undefined])
})

test('every kind of rule comes back, in order', () => {
  const { engine, commit } = open()
  const grants = [
    { kind: 'tool', tool: 'mcp__a' },
    { kind: 'command', prefix: ['npm', 'test'] },
    { kind: 'command', prefix: ['make'], wide: true },
    { kind: 'web', site: null },
    { kind: 'web', site: 'example.com' },
    { kind: 'edit' },
    { kind: 'path', path: '/data', access: 'write' },
  ]
  const rules = grants.map((grant, index) => ({ id: `${9 - index}`, folder: '/f', grant, createdAt: 1 }))
  commit(...rules.map((rule) => ({ op: 'rule', project: '/f', rule })), { op: 'delete-rule', id: '9' })
  expect(engine.rules()).toStrictEqual(rules.slice(1))
})

test('fork points go with their session, and its checkpoints stay until their files are deleted', () => {
  const { engine, commit } = open()
  const changes = [
    { type: 'point', checkpoint: 'c', point: { nativeId: 'n', at: 'm1', alone: true } },
    { type: 'end', nativeId: 'n', at: 'm2' },
    { type: 'end', nativeId: 'old', at: 'm0' },
    { type: 'end', nativeId: 'old' },
    { type: 'chosen', memory: { nativeId: null } },
    { type: 'jump', jump: { to: '1.0', at: '2.0' } },
  ]
  const state = { gitFolder: '/f/.git', skipped: true, untold: ['Reverted.'] }
  const checkpoint = { id: 'c', isTurn: true, folder: '/f' }
  commit(...changes.map((change) => ({ op: 'fork', session: 's', change })))
  commit({ op: 'ledger', session: 's', state }, { op: 'checkpoint', session: 's', checkpoint })
  expect(engine.forkHistory('s')).toEqual({
    points: new Map([['c', changes[0].point]]),
    ends: new Map([['n', 'm2']]),
    chosen: { nativeId: null },
    jumps: [changes[5].jump],
  })

  commit({ op: 'delete', session: 's' })
  expect(engine.forkHistory('s')).toEqual({ points: new Map(), ends: new Map(), jumps: [] })
  expect(engine.ledger('s')).toEqual({ ...state, checkpoints: [checkpoint] })
  commit({ op: 'delete-ledger', session: 's' })
  expect([engine.ledger('s').checkpoints, engine.checkpointGitFolders()]).toEqual([[], []])
})
