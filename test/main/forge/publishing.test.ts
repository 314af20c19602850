import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { until } from '../../support/services.ts'
import { spec } from '../workstreams/harness.ts'
import { startClone } from './harness.ts'

test.runIf(IS_FULL)(
  'a request on GitHub Enterprise arrives as typed, by a remote of any name, drafted from the template',
  async () => {
    const template = '\ufeff## Summary\r\n\r\n## Checklist\r\n- [ ] Tested\r\n'
    const files = { '.github/PULL_REQUEST_TEMPLATE.md': template }
    const { client, shop, project, startTask } = await startClone({ files, host: 'git.acme.example', remote: 'work' })
    const task = await startTask()
    const proposal = await client.must('proposePullRequest', { session: task.session })
    expect(proposal).toMatchObject({ remote: 'work', base: 'main', targets: ['git.acme.example/acme/shop'] })
    expect(proposal.body).toMatch(/^## Summary\n[^\r]*## Checklist\n- \[ ] Tested$/)

    const typed = {
      title: `--help "it's" \`touch ${project.home}/ran\` $(id)`,
      body: '@/etc/hostname\n$HOME',
      draft: true,
    }
    expect(await task.publish(typed)).toMatchObject({ number: 1, isDraft: true, methods: ['merge', 'squash'] })
    expect(shop.items).toMatchObject([{ ...typed, branch: task.branch, head: task.git('rev-parse', 'HEAD').trim() }])
    expect(existsSync(join(project.home, 'ran'))).toBe(false)
    expect((await task.publish()).number, 'a second try finds the first').toBe(1)
  },
)

test.runIf(IS_FULL)(
  'a branch goes to the user’s fork, and the same-named branch of another fork is not taken for it',
  async () => {
    const { client, forge, shop, project, startTask, pushAsOther } = await startClone({ permission: 'READ' })
    const [own, other] = ['ada/shop', 'eve/shop'].map((path) => forge.addRepository(path, { parent: 'acme/shop' }))
    project.git('remote', 'add', 'mine', own.url)
    const task = await startTask()
    pushAsOther(other, task.branch, { 'theirs.txt': 'theirs\n' })
    shop.addRequest({ from: 'eve/shop', branch: task.branch, author: 'eve' })

    const proposal = await client.must('proposePullRequest', { session: task.session })
    expect([proposal.remote, proposal.targets[0], proposal.existing]).toEqual([
      'mine',
      'github.com/acme/shop',
      undefined,
    ])
    expect((await task.publish()).number).toBe(2)
    expect([shop.items[1].from, shop.git('branch', '--list', task.branch)]).toEqual(['ada/shop', ''])
  },
)

test.runIf(IS_FULL)(
  'a rejected push says why, Update mends it, and a lease replaces only what was listed',
  async () => {
    const { client, shop, project, startTask, pushAsOther } = await startClone()
    const task = await startTask()
    const push = (lease) => client.must('pushBranch', { session: task.session, lease })
    await task.publish()
    pushAsOther(shop, task.branch, { 'theirs.txt': 'one\n' })
    pushAsOther(shop, 'main', { 'base.txt': 'on the remote\n' })
    project.commit({ 'private.txt': 'only on the local base\n' })
    task.commit({ 'ours.txt': 'one\n' })
    expect(await push()).toMatchObject({
      outcome: 'rejected',
      why: expect.stringMatching(/has 1 commit/),
      theirs: { first: ['Their change'] },
    })

    await client.must('updateWork', task.target)
    await project.rested()
    expect(await push()).toMatchObject({ outcome: 'pushed' })
    const pushedFiles = shop.git('ls-tree', '--name-only', task.branch).split('\n')
    expect(pushedFiles).toEqual(['.gitignore', 'base.txt', 'new.txt', 'notes.txt', 'ours.txt', 'theirs.txt'])
    expect((await task.look()).standing).toMatchObject({ behind: 0, isUnpushed: false })

    task.git('commit', '--quiet', '--amend', '--message=Reworded')
    const first = await push()
    pushAsOther(shop, task.branch, { 'theirs.txt': 'two\n' })
    const second = await push(first.lease)
    expect([second.outcome, shop.git('show', `${task.branch}:theirs.txt`)]).toEqual(['rejected', 'two'])
    expect(await push(second.lease)).toMatchObject({ outcome: 'pushed' })
    expect(shop.git('log', '-1', '--format=%s', task.branch)).toBe('Reworded')
  },
)

/** Serves a bare repository through git's own HTTP backend, to one name and password. */
async function serveWithPassword(folder, credentials) {
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(credentials)}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end()
    }
    const url = new URL(request.url, 'http://localhost')
    const env = {
      ...{
        PATH: '/usr/bin:/bin',
        GIT_PROJECT_ROOT: join(folder, '../..'),
        GIT_HTTP_EXPORT_ALL: '1',
        REMOTE_USER: 'ada',
      },
      ...{ PATH_INFO: url.pathname, QUERY_STRING: url.search.slice(1), REQUEST_METHOD: request.method },
      CONTENT_TYPE: request.headers['content-type'],
    }
    const backend = execFile('git', ['http-backend'], { env, encoding: 'latin1' }, (_, output) => {
      const end = output.indexOf('\r\n\r\n')
      const type = /^content-type: (.*)\r/im.exec(output)[1]
      response.writeHead(200, { 'content-type': type }).end(output.slice(end + 4), 'latin1')
    })
    request.pipe(backend.stdin)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

test('another forge asks for a password, which is not kept, and gives its own page for the request', async () => {
  const { client, shop, project, startTask } = await startClone()
  const address = await serveWithPassword(shop.folder, 'ada:p$ss `word')
  project.git('remote', 'set-url', 'origin', `${address}/acme/shop.git`)
  const hook = `#!/bin/sh\necho http://elsewhere.example/new\necho ${address}/acme/shop/new\n`
  writeFileSync(join(shop.folder, 'hooks/post-receive'), hook, { mode: 0o755 })
  const { session, branch } = await startTask()
  expect(await client.must('proposePullRequest', { session })).toMatchObject({ targets: [] })
  expect((await client.call('pushBranch', { session })).error, 'nobody is there to ask').toMatch(/Check your sign-in/)

  await client.must('subscribe', { topics: ['credentials'] })
  const pushing = client.must('pushBranch', { session })
  for (const [text, isSecret, answer] of [
    [/^Username/, false, 'ada'],
    [/^Password/, true, 'p$ss `word'],
  ]) {
    const open = () => client.heard('credentialPrompts').at(-1)
    await until(open).toMatchObject([{ text: expect.stringMatching(text), isSecret }])
    await client.must('answerCredential', { prompt: open()[0].id, text: answer })
  }
  expect(await pushing).toEqual({ outcome: 'pushed', page: `${address}/acme/shop/new` })
  expect(shop.git('branch', '--list', branch)).toBe(branch)
  await project.store.settled()
  for (const suffix of ['', '-wal'])
    expect(readFileSync(project.paths.database + suffix, 'latin1')).not.toContain('p$ss')
})

test('specs end as pull requests, and one that depends on another is stacked on it', async () => {
  const { shop, project, poll } = await startClone()
  const before = project.tip()
  const specs = {
    api: spec({ verify: 'test -e api.txt' }, '# The API', 'build: echo api > api.txt'),
    page: spec({ depends_on: ['api'] }, '# The page', 'build: cat api.txt > page.txt'),
  }
  expect(await project.run(specs, { pullRequests: true })).toEqual({ api: 'published', page: 'published' })
  const [api, page] = shop.items
  expect([api, page]).toMatchObject([
    { title: 'The API', base: 'main' },
    { title: 'The page', base: api.branch },
  ])
  expect(shop.git('diff', '--name-only', `${page.base}...${page.branch}`)).toBe('page.txt')
  expect([project.batch().state, project.tip()]).toEqual(['published', before])

  expect((await project.start()).error).toMatch(/have open pull requests/)

  shop.merge(api)
  await poll()
  await until(project.states).toEqual({ api: 'merged', page: 'published' })
  await until(() => page.base).toBe('main')
  shop.merge(page)
  await poll()
  await until(project.states).toEqual({ api: 'merged', page: 'merged' })
  expect(await project.cleanup()).toMatchObject({ kept: [] })
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main\n')
})

test.runIf(IS_FULL)(
  'a stacked request that is merged into the one below is not done, and a rejected spec can be updated',
  async () => {
    const { client, shop, project, poll, pushAsOther } = await startClone()
    const specs = { api: 'build: echo api > api.txt', page: spec({ depends_on: ['api'] }, 'build: touch page.txt') }
    await project.run(specs, { pullRequests: true })
    const [api, page] = shop.items
    shop.merge(page)
    await poll()
    await client.must('refreshWork', {})
    expect(project.one('page')).toMatchObject({ state: 'published', pullRequest: { state: 'merged' } })

    pushAsOther(shop, api.branch, { 'theirs.txt': 'theirs\n' })
    const prompt = { id: crypto.randomUUID(), text: 'build: echo more >> api.txt' }
    await client.must('sendPrompt', { ...prompt, session: project.one('api').session })
    await until(() => project.one('api').state).toBe('waiting')
    await client.must('updateWork', { batch: project.batch().id, id: 'api' })
    await until(() => shop.git('show', `${api.branch}:api.txt`)).toBe('api\nmore')
  },
)

test.runIf(IS_FULL)('from a fork, a spec that depends on another goes to the base', async () => {
  const { forge, shop, project } = await startClone({ permission: 'READ' })
  project.git('remote', 'add', 'mine', forge.addRepository('ada/shop', { parent: 'acme/shop' }).url)
  const specs = { api: 'build: touch api.txt', page: spec({ depends_on: ['api'] }, 'build: cp api.txt page.txt') }
  expect(await project.run(specs, { pullRequests: true })).toEqual({ api: 'published', page: 'published' })
  expect(shop.items.map(({ from, base }) => `${from} ${base}`)).toEqual(['ada/shop main', 'ada/shop main'])
})

test('a commit and a push run the checkout’s hooks and not the worktree’s, and an unticked file stays out', async () => {
  const { client, project, startTask } = await startClone()
  const { session, worktree, view } = await startTask()
  project.git('config', 'core.hooksPath', '.hooks')
  mkdirSync(join(worktree, '.hooks'))
  for (const name of ['pre-commit', 'pre-push']) {
    project.hook(name, `echo "Our ${name} refuses."; exit 1`, '.hooks')
    writeFileSync(join(worktree, '.hooks', name), '#!/bin/sh\n', { mode: 0o755 })
  }
  const commit = { session, paths: ['.hooks/pre-push'], message: 'Pass' }
  expect((await client.call('commitFiles', commit)).error).toContain('Our pre-commit refuses.')
  expect((await client.call('pushBranch', { session })).error).toContain('Our pre-push refuses.')

  await client.must('commitFiles', { ...commit, paths: [], unticked: commit.paths })
  expect(view().unticked).toEqual(commit.paths)
})
