import { cpSync } from 'node:fs'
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
  const { project, shop, client } = await startClone()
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
  await (await connectThere()).must('pushBranch', { session: session.id })
  expect(shop.git('log', '-2', '--format=%s', 'ours')).toBe('From there\nOurs')
})
