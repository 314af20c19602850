import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ok } from '#core/result.ts'
import { serveContract } from '../../support/contract.ts'
import { must } from '../../support/far-host.ts'
import { move } from '../../support/moves.ts'
import { NODE } from '../../support/plain-node.ts'
import { startOwner } from '../../support/services.ts'
import { startClone } from './harness.ts'

const STREAMING = { command: [NODE, join(import.meta.dirname, '../../support/streaming-agent.mjs')], protocol: 'acp' }

test('a moved task’s pull request is followed where it arrives', async () => {
  const { project, shop, client, pushAsOther } = await startClone()
  await project.settings.update(['agents', 'streaming'], STREAMING)
  const there = await startOwner({ agents: { streaming: STREAMING } })
  for (const path of ['.config/gh', '.gitconfig'])
    cpSync(join(project.home, path), join(there.home, path), { recursive: true })
  cpSync(project.folder, there.folder, { recursive: true })
  const task = await client.must('createWorktreeSession', {
    folder: project.folder,
    agent: 'streaming',
    branch: 'ours',
  })
  await expect.poll(() => project.batch().workstreams[0].state).toBe('open')
  project.git('-C', task.folder, 'commit', '--quiet', '--allow-empty', '--message=Ours')
  await client.must('pushBranch', { session: task.id })
  await client.must('openPullRequest', { session: task.id, title: 'Ours', body: '', draft: false })

  const [connectHere, connectThere] = [await serveContract(project), await serveContract(there)]
  const connect = async (host) => ok(await (host ? connectThere : connectHere)())
  const { session } = must(await move(connect, { session: task.id, to: 'devbox', folder: there.folder }))
  expect(session.pullRequest).toMatchObject({ number: 1, branch: 'ours', state: 'open' })

  project.git('-C', session.folder, 'commit', '--quiet', '--allow-empty', '--message=From there')
  pushAsOther(shop, 'ours', { 'theirs.txt': 'A suggestion\n' })
  const far = await connectThere()
  const work = () => there.workstreams.list()[0].workstreams[0]
  await expect.poll(() => work().state).toBe('open')
  await far.must('updateWork', { batch: there.workstreams.list()[0].id, id: work().id })
  await expect.poll(() => existsSync(join(session.folder, 'theirs.txt')) && work().state).toBe('open')
  expect(await far.must('pushBranch', { session: session.id })).toMatchObject({ outcome: 'pushed' })
  expect(shop.git('log', '--format=%s', 'ours').split('\n')).toEqual(
    expect.arrayContaining(['From there', 'Their change']),
  )
})
