import { expect, test } from 'vitest'
import { feedbackPrompt } from '#core/forge/texts.ts'
import { inboxItems, summariseItem } from '#core/inbox/items.ts'
import { createGitHub } from '#main/host/projects/forge/github/github.ts'
import { IS_FULL } from '../../support/full.ts'
import { until } from '../../support/services.ts'
import { startClone } from './harness.ts'

test.runIf(IS_FULL)(
  '250 threads are all read, each with all its comments, and news stays in the inbox until it is dealt with',
  async () => {
    const { client, forge, shop, project, poll, startTask } = await startClone()
    const { session, publish, request } = await startTask()
    await publish()
    const [opened] = shop.items
    for (let line = 1; line <= 250; line++) {
      const comments = line === 7 ? Array.from({ length: 160 }, (_, index) => `Reply ${index}.`) : [`Point ${line}.`]
      shop.addThread(opened, { path: 'new.txt', line, code: 'new', comments, isResolved: line === 8 })
    }
    opened.reviews.push({ state: 'CHANGES_REQUESTED', body: 'Not yet.' })
    opened.mergeable = 'CONFLICTING'
    shop.addCheck(opened, 'lint')
    shop.addCheck(opened, 'unit', 'It failed.')
    const promptsBefore = project.items(session).length
    await poll()
    expect(request()).toMatchObject({ verdict: 'changes-requested', hasConflicts: true })

    const feedback = await client.must('readFeedback', { session })
    expect([feedback.threads.length, feedback.threads[6].comments.length]).toEqual([250, 160])
    const prompt = feedbackPrompt(1, feedback)
    expect(prompt.match(/Point \d+\./g)).toHaveLength(248)
    expect(prompt).toMatch(/Not yet\..*Reply 159\..*new\.txt:250, at: new/s)

    const news = () =>
      inboxItems([project.session(session).view()], {})
        .filter(({ kind }) => kind === 'pull-request')
        .map(summariseItem)
    expect(news()).toEqual(['#1: 1 check failed: unit', '#1: grace reviewed it'])
    await client.must('dismissNews', { session, kind: 'review' })
    await poll()
    expect(news()).toEqual(['#1: 1 check failed: unit'])
    opened.reviews.push({ state: 'APPROVED', body: '' })
    await poll()
    expect(news()).toHaveLength(2)
    shop.addCheck(opened, 'unit')
    await poll()
    expect(news(), 'a later run of a check takes the place of the earlier').toEqual(['#1: grace reviewed it'])
    forge.hidesChecks = true
    await poll()
    expect(request()).toMatchObject({ checks: [], trouble: undefined })
    expect(project.items(session), 'nothing reached the agent').toHaveLength(promptsBefore)
  },
)

test('30 open requests in one repository cost one query a poll', async () => {
  const { forge, shop, project, poll, client } = await startClone()
  const { followed } = project.pullRequests
  for (let number = 1; number <= 30; number++) {
    shop.addRequest({ branch: 'main', title: `Request ${number}` })
    const known = {
      repository: 'github.com/acme/shop',
      number,
      branch: 'b',
      remote: 'origin',
      isStranger: false,
      seen: [],
    }
    const status = { url: '', title: '', state: 'open', isDraft: false, head: '', base: '', checks: [], methods: [] }
    followed.set(`holder ${number}`, { ...known, ...status, unresolved: 0, hasConflicts: false })
  }
  await poll()
  await client.must('refreshPullRequests', { now: false })
  expect(forge.queries).toHaveLength(1)
  expect(followed.entries().map(([, { title }]) => title)).toEqual(shop.items.map(({ title }) => title))
})

test('a merge is of the head that was shown, and newer work keeps the worktree from being done', async () => {
  const { client, shop, poll, startTask, pushAsOther } = await startClone({ methods: ['SQUASH'] })
  const task = await startTask()
  const { head, methods } = await task.publish()
  const merge = (commit) => client.call('mergePullRequest', { session: task.session, method: 'squash', head: commit })
  expect(methods).toEqual(['squash'])
  pushAsOther(shop, task.branch, { 'new.txt': 'a suggestion\n' })
  expect((await merge(head)).error).toMatch(/Head branch was modified/)

  task.commit({ 'newer.txt': 'not pushed\n' })
  expect(await merge(task.request().head)).toEqual({ ok: true })
  await poll()
  expect(await task.look()).toMatchObject({ state: 'open', pullRequest: { state: 'merged' } })
  expect((await task.cleanup()).removed).toEqual([])

  task.git('reset', '--quiet', '--hard', 'HEAD~')
  await until(task.look).toMatchObject({ state: 'merged' })
  expect((await task.cleanup()).removed).toHaveLength(1)
})

test.runIf(IS_FULL)(
  'out of quota, offline, signed out and without gh each say so, and pushing and merging here still work',
  async () => {
    const { client, forge, project, poll, startTask } = await startClone()
    const task = await startTask()
    await task.publish()
    const trouble = () => poll().then(() => task.request().trouble)

    forge.isOutOfQuota = true
    expect(await trouble()).toMatch(/^Your quota on github.com is used up. Signalbox asks again at /)
    forge.isOutOfQuota = false
    expect(await trouble()).toBeUndefined()
    await forge.close()
    expect(await trouble()).toMatch(/^github.com cannot be reached/)
    forge.signOut()
    expect(await trouble()).toMatch(/^You are not signed in to github.com. Run “gh auth login/)
    const withoutGh = createGitHub(async () => ({ PATH: project.home }), new AbortController().signal)
    const answer = await withoutGh.statuses({ host: 'github.com', path: 'acme/shop' }, [1])
    expect(answer.error).toMatch(/^The GitHub CLI was not found. Install/)

    task.commit({ 'more.txt': 'more\n' })
    expect(await client.must('pushBranch', { session: task.session })).toMatchObject({ outcome: 'pushed' })
    expect(await task.merge()).toBe('merged')
  },
)
