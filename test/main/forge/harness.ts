import { mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { serveContract } from '../../support/contract.ts'
import { startGitHub } from '../../support/github.ts'
import { startRepository } from '../workstreams/harness.ts'

/** A project that is a clone of acme/shop, a client of its host, and the forge. */
export async function startClone({ files, host, remote = 'origin', ...settings } = {}) {
  const project = await startRepository(files)
  const forge = await startGitHub(project.home, host)
  onTestFinished(forge.close)
  const shop = forge.addRepository('acme/shop', settings)
  project.git('remote', 'add', remote, shop.url)
  project.git('push', '--quiet', '--set-upstream', remote, 'main')
  const client = await (await serveContract(project))()

  return {
    project,
    forge,
    shop,
    client,
    poll: () => client.must('refreshPullRequests', { now: true }),

    /** Someone else's commit, on top of that branch or else of main. */
    pushAsOther(repository, branch, changed) {
      const clone = mkdtempSync(join(project.home, 'other-'))
      const git = (...args) => project.git('-C', clone, ...args)
      const hasBranch = repository.git('branch', '--list', branch) !== ''
      git('clone', '--quiet', `--branch=${hasBranch ? branch : 'main'}`, hasBranch ? repository.url : shop.url, '.')
      for (const [path, text] of Object.entries(changed)) writeFileSync(join(clone, path), text)
      git('add', '.')
      git('commit', '--quiet', '--message=Their change')
      git('push', '--quiet', repository.url, `HEAD:refs/heads/${branch}`)
    },

    /** A session in a worktree, with one commit. */
    async startTask() {
      const task = await project.startSingle('build: echo new > new.txt')
      const { session } = task
      function commit(changed = {}) {
        for (const [path, text] of Object.entries(changed)) writeFileSync(join(task.worktree, path), text)
        task.git('add', '.')
        task.git('commit', '--quiet', '--message=Our change')
      }
      commit()
      return {
        ...task,
        commit,
        branch: task.view().branch,
        target: { batch: project.batch().id, id: task.id },
        request: () => project.session(session).view().pullRequest,
        async publish(fields) {
          await client.must('pushBranch', { session })
          return client.must('openPullRequest', { session, title: 'Ours', body: '', draft: false, ...fields })
        },
        async look() {
          await client.must('refreshWork', {})
          return task.view()
        },
      }
    },
  }
}
