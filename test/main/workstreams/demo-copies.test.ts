import { existsSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { startServices } from '#main/host/api/services.ts'
import { startRepository } from './harness.ts'

test('a copy of the demo goes at the next start, unless it has a session or a worktree', async () => {
  const project = await startRepository()
  const { sessions, workstreams, projects } = project
  const makeDemo = async () => (await workstreams.makeDemo()).value
  const [unused, withSession, withWorktree] = await Promise.all([makeDemo(), makeDemo(), makeDemo()])
  projects.update(unused, { listed: true })
  sessions.adopt({ agent: 'scripted', folder: `${withSession}/src`, archived: true })
  const request = { folder: withWorktree, agent: 'scripted', mode: 'auto', prompt: 'build: touch mine' }
  const { session } = (await workstreams.startSession(request)).value
  await project.rested()
  await sessions.remove(session)
  await project.close()

  const again = (await startServices(project.paths, project.bundle)).value
  onTestFinished(again.close)
  expect([unused, withSession, withWorktree].map(existsSync)).toEqual([false, true, true])
  expect(again.projects.recorded(unused).listed).toBe(false)
  expect(again.workstreams.list()).toMatchObject([{ repository: withWorktree }])
})
