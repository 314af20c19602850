import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { advance, halted } from '#core/workstreams/batch.ts'
import { afterRestart } from '#core/workstreams/schedule.ts'
import { durationOf } from '#core/workstreams/view.ts'
import { builtOn } from '#main/host/workstreams/checks.ts'
import { readSpecs } from '#main/host/workstreams/read-specs.ts'
import { IS_FULL } from '../../support/full.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { spec, startRepository } from './harness.ts'

test.runIf(IS_FULL)(
  'a spec that breaks an earlier spec’s check or the project’s is sent back, and the base never has that',
  async () => {
    const project = await startRepository()
    await project.setCommands({ verify: '! grep -q bad notes.txt' })
    const states = await project.run({
      a: spec({ verify: 'grep -qx a a.txt' }, 'build: echo a > a.txt'),
      b: spec({ dependsOn: 'a' }, 'build: echo broken > a.txt; echo b > b.txt', 'repair: echo a > a.txt'),
      c: spec({ dependsOn: 'b' }, 'build: echo bad >> notes.txt'),
    })
    expect(states).toEqual({ a: 'merged', b: 'merged', c: 'failed' })
    expect(project.one('c').problem).toMatch(/^“! grep -q bad notes.txt” still fails on the merged result/)
    expect(['a.txt', 'b.txt', 'notes.txt'].map((path) => project.read(path))).toEqual(['a\n', 'b\n', 'one\n'])
  },
)

test.runIf(IS_FULL)(
  'an earlier check that fails on the base too is not blamed on the agent, and can be changed',
  async () => {
    const project = await startRepository()
    await project.run({ a: spec({ verify: 'grep -qx a a.txt' }, 'build: echo a > a.txt') })
    project.commit({ 'a.txt': 'changed by the user\n' })
    expect((await project.run({ b: 'build: echo b > b.txt\nrepair: touch repaired' })).b).toBe('failed')
    expect(project.one('b').problem).toMatch(/^The check that a.md asks for, “grep -qx a a.txt”, fails on main too/)
    expect((await project.run({ a: spec({ verify: 'test -s a.txt' }, 'build: echo a > a.txt') })).b).toBe('merged')
    expect(project.read('repaired')).toBe(null)
  },
)

test('a feature’s folder is one workstream, alone or among others, and a finished one is passed over', async () => {
  const project = await startRepository()
  const tasks = (mark, line) => `- [${mark}] 1. Do it\r\n- [ ]* 2. Optional\r\nbuild: ${line}\r\n`
  const read = (specs) => project.workstreams.inspect({ folder: project.folder, specs }).then(({ value }) => value)
  project.write({
    'specs/login/Requirements.md': '\uFEFF# Requirements Document\r\n',
    'specs/login/design.md': '# Design',
    'specs/login/tasks.md': tasks(' ', 'printf %s "$PROMPT" > login.txt'),
    'specs/001-old/spec.md': '# Feature Specification: Old',
    'specs/001-old/tasks.md': tasks('X', 'touch old.txt'),
    'specs/002-tax/spec.md': spec({ dependsOn: ['login', '001-old'] }, '# Feature Specification: Tax by region'),
    'specs/002-tax/plan.md': 'build: cp login.txt tax.txt',
    'specs/002-tax/contracts/api.yaml': 'openapi: 3.1.0',
    'specs/003-idea/spec.md': 'Some day',
  })
  expect((await read('specs/login')).specs).toMatchObject([{ id: 'login', title: 'login', file: 'Requirements.md' }])
  const { specs, warnings } = await read()
  expect(specs[1]).toMatchObject({ id: '002-tax', title: 'Tax by region', body: expect.stringContaining('openapi') })
  expect(warnings.map(({ file }) => file)).toEqual(['003-idea', '001-old/spec.md'])

  expect(await project.run({ plain: 'build: touch plain.txt' })).toEqual({
    login: 'merged',
    '002-tax': 'merged',
    plain: 'merged',
  })
  expect(project.read('tax.txt')).toMatch(/# Requirements Document.*# Design.*1\. Do it/s)
  expect(project.read('old.txt')).toBe(null)
  project.write({ 'specs/login/tasks.md': tasks('x', 'printf %s "$PROMPT" > login.txt') })
  expect((await read()).warnings).toEqual(warnings)
})

test('two of a feature’s names among ordinary specs leave each a spec, with a warning', async () => {
  const folder = scratchFolder()
  for (const name of ['auth', 'bugfix', 'design']) writeFileSync(join(folder, `${name}.md`), 'Build it.')
  expect((await readSpecs(folder)).value).toMatchObject({
    specs: [{ id: 'auth' }, { id: 'bugfix' }, { id: 'design' }],
    warnings: [{ file: 'bugfix.md', message: expect.stringContaining('give that a folder') }],
  })
  writeFileSync(join(folder, 'tasks.md'), '- [ ] 1. Do it')
  expect((await readSpecs(folder)).value).toMatchObject({ specs: [{ file: 'bugfix.md' }], warnings: [] })
})

test('a pull request answers for the checks of all that its branch is built on', () => {
  const workstreams = Object.entries({ a: [], x: [], b: ['a'], c: ['b'] }).map(([id, dependsOn]) => ({
    spec: { id, dependsOn },
  }))
  expect(builtOn({ workstreams }, workstreams[3].spec).map(({ spec }) => spec.id)).toEqual(['a', 'b'])
})

test('a workstream’s time leaves out a stop, and the time that Signalbox was closed', () => {
  const batch = { specsFolder: '/specs', options: {}, workstreams: [] }
  let work = { spec: { id: 'a', dependsOn: [] }, phase: 'queued', session: 's', sideSessions: [] }
  const at = (time, event) => {
    work = advance(work, event, batch, time)
  }
  at(100, { type: 'started' })
  at(110, halted('stopped'))
  expect(durationOf(work, 900)).toBe(10)
  at(1000, { type: 'retried' })
  expect(durationOf(work, 1005)).toBe(15)
  work = afterRestart({ ...batch, workstreams: [work] }, () => ({ updatedAt: 1020 })).workstreams[0]
  at(9000, { type: 'retried' })
  at(9003, { type: 'merged' })
  expect(durationOf(work, 99_999)).toBe(33)
})
