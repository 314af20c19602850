import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { changesHandlers } from '#main/host/api/changes.ts'
import { mark, spec, startRepository, waitFor } from './harness.ts'

test('a folder that vanishes and a stale lock each get one message, and the work goes on without running twice', async () => {
  const project = await startRepository()
  const { folder, workstreams } = project
  await project.start({
    a: spec({ verify: 'true' }, `build: echo once >> a.txt; ${mark('begun')}; ${waitFor('go')}`),
    b: spec({ dependsOn: ['a'] }, 'build: echo b > b.txt'),
  })
  await project.marked('begun')
  const retry = () => workstreams.retry(project.batch().id).then(project.rested)

  renameSync(folder, `${folder}-away`)
  project.release('go')
  const gone = `The folder ${folder} is gone. Bring it back, then try again.`
  expect([await project.rested(), project.one('a').problem]).toEqual([{ a: 'failed', b: 'held' }, gone])
  const review = await changesHandlers(project).changes({ session: project.one('a').session })
  expect(review.value.remark, 'no advice to run “git init” in a worktree').toBe(gone)
  renameSync(`${folder}-away`, folder)

  const locks = ['.git/worktrees/a/index.lock', '.git/index.lock'].map((path) => join(folder, path))
  for (const lock of locks) writeFileSync(lock, '')
  for (const lock of locks) {
    expect((await retry()).b).toBe('held')
    expect(project.one('a').problem).toContain(
      `Git has left a lock, ${lock}. If no git command is running there, delete`,
    )
    rmSync(lock)
  }
  expect(await retry()).toEqual({ a: 'merged', b: 'merged' })
  expect([project.read('a.txt'), project.git('status', '--short')]).toEqual(['once\n', ''])
})
