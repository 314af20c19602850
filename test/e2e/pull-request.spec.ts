import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { initRepository } from '../support/git.ts'
import { startGitHub } from '../support/github.ts'
import { auditBothSizes } from './support/audit.ts'
import { bash, expect, test } from './support/machine.ts'

const LOG = ['Setting up', '\u001b[31mtotal.test.js: expected 1005, got 1004\u001b[0m [[fix]]', '##[error]Exit code 1']
const TITLE = '-n "Round" the `total`'

async function cloneShop(machine) {
  const repository = initRepository(machine.folder, machine.home)
  repository.commit({ 'total.js': 'const cents = 100\nround(line)\n' })
  repository.identify()
  const forge = await startGitHub(machine.home)
  const shop = forge.addRepository('acme/shop', { methods: ['SQUASH', 'REBASE'] })
  repository.git('remote', 'add', 'origin', shop.url)
  repository.git('push', '--quiet', '--set-upstream', 'origin', 'main')
  return { ...repository, forge, shop }
}

test('an issue becomes a pull request, whose failed check is mended, and which is merged and cleaned up', async ({
  machine,
}) => {
  const { git, forge, shop } = await cloneShop(machine)
  shop.addIssue({ title: 'The total is a cent off', body: 'Round the sum. [[total]]' })
  machine.script({
    total: [bash('sed -i s/line/sum/ total.js'), { text: 'It now rounds the sum.' }],
    fix: [bash('echo "// half up" >> total.js'), { text: 'Mended.' }],
  })
  const box = await machine.launch()
  const { page, composer, sidebar } = box
  const dialog = page.getByRole('dialog')
  const bar = page.getByRole('region', { name: 'Pull request' })
  const poll = () => box.call('refreshPullRequests', { now: true })
  const wasSent = (text) => JSON.stringify(machine.model.requests).includes(text)

  await page.getByRole('textbox', { name: 'Folder' }).fill('~/storefront')
  await box.choose('Place', 'New worktree')
  await box.choose('Mode', 'Auto')
  await box.send('https://github.com/acme/shop/issues/1')
  await expect(composer).toHaveValue(/^# The total is a cent off\n\nRound the sum/)
  await box.start()

  await box.button('Create pull request').click()
  await expect(dialog.getByLabel('Description')).toHaveValue(/^It now rounds the sum\.\n\nCloses .*issues\/1$/)
  await expect(dialog.getByRole('checkbox', { name: 'total.js' })).toBeChecked()
  await dialog.getByLabel('Title').fill(TITLE)
  await auditBothSizes(box, 'create')
  await dialog.getByRole('button', { name: 'Commit and create pull request' }).click()
  await expect(bar).toContainText('#2')
  const request = shop.items[1]
  expect(request.title).toBe(TITLE)

  shop.addCheck(request, 'unit', LOG.join('\n'))
  shop.addThread(request, {
    path: 'total.js',
    line: 2,
    code: 'round(sum)',
    comments: ['Which way does <b>it</b> round?'],
  })
  await poll()
  await expect(sidebar).toContainText('#2, 1 check failed')
  await page.getByRole('region', { name: 'Worktree' }).getByRole('button', { name: 'Review' }).click()
  await expect(page.getByRole('article', { name: 'Thread on total.js:2' })).toHaveText(
    'grace Which way does <b>it</b> round?',
  )
  await auditBothSizes(box, 'failed')
  await page.keyboard.press('Control+i')
  await page.getByRole('list', { name: 'Inbox' }).getByRole('button', { name: 'Fix checks' }).click()
  await expect(composer).toHaveValue(/unit:\n```\nSetting up\ntotal.test.js: expected 1005, got 1004 /)
  expect(wasSent('expected 1005')).toBe(false)
  await composer.press('Enter')

  await bar.getByRole('button', { name: 'Push…' }).click()
  expect([wasSent('expected 1005'), wasSent('Which way')]).toEqual([true, false])
  await dialog.getByRole('button', { name: 'Commit and push' }).click()
  await expect(dialog).toBeHidden()
  shop.addCheck(request, 'unit')
  request.threads[0].isResolved = true
  await poll()
  await expect(bar).toContainText('checks passed')

  await box.button('Board').click()
  await expect(bar.getByRole('article')).toContainText('#2 checks passed')
  await box.shot('board')
  await bar.getByRole('button', { name: 'Merge…' }).click()
  await expect(dialog.getByRole('radio')).toHaveCount(2)
  await dialog.getByRole('button', { name: 'Squash and merge' }).click()
  await page.getByRole('region', { name: 'Merged' }).getByRole('button', { name: 'Clean up' }).click()
  await expect.poll(() => git('branch', '--format=%(refname:short)')).toBe('main\n')
  expect([request.method, shop.git('show', 'main:total.js')]).toEqual([
    'SQUASH',
    'const cents = 100\nround(sum)\n// half up',
  ])
  await forge.close()
})

/** Gives the project, and what `signalbox pr` printed. */
async function openByCommand(machine) {
  const project = await cloneShop(machine)
  machine.script({ total: [bash('echo sum > total.js'), { text: 'Done.' }] })
  const start = ['start', '--worktree', '--mode', 'auto', '--wait', '--json', '--prompt', 'Round the sum [[total]]']
  const id = (await machine.cli(...start)).json()[0].id
  return { ...project, opened: await machine.cli('pr', id, '--draft', `--title=${TITLE}`, '--json') }
}

test('`signalbox pr` opens a request', async ({ machine }) => {
  const { forge, shop, opened } = await openByCommand(machine)
  expect(opened.json()).toMatchObject({ number: 1, url: 'https://github.com/acme/shop/pull/1', state: 'open' })
  expect(shop.items).toMatchObject([{ title: TITLE, draft: true }])
  await forge.close()
})

test('the window asks about a stranger, a rejected push and a passphrase', { tag: '@full' }, async ({ machine }) => {
  const { git, forge, shop, write } = await openByCommand(machine)
  const box = await machine.launch()
  const { page } = box
  const dialog = (name) => page.getByRole('dialog', { name })
  const { branch } = shop.items[0]
  const theirs = shop.git('commit-tree', `${branch}^{tree}`, '-p', branch, '-m', 'Their change')
  shop.git('update-ref', `refs/heads/${branch}`, theirs)
  const { folder } = (await box.sessions())[0]
  git('-C', folder, 'commit', '--quiet', '--allow-empty', '--message=Our change')
  await box.sidebar.getByRole('button', { name: /^Round the sum/ }).click()
  await box.button('Push…').click()
  await dialog('Push this branch').getByRole('button', { name: 'Push' }).click()
  await expect(dialog('The push was rejected')).toContainText('Their change')
  await box.shot('rejected')

  // It stands in for ssh, which runs the same program when a key has a passphrase.
  const asking = '#!/bin/sh\ntest "$("$SSH_ASKPASS" "Enter passphrase for key:")" = open-sesame\n'
  write({ '.git/hooks/pre-push': asking }, { mode: 0o755 })
  await page.getByRole('checkbox', { name: /^Replace the remote/ }).check()
  await box.button('Force push').click()
  await expect(dialog('Git asks').getByLabel('Enter passphrase')).toBeFocused()
  await page.keyboard.insertText('open-sesame')
  await box.shot('passphrase')
  await page.keyboard.press('Enter')
  await expect.poll(() => shop.git('log', '-1', '--format=%s', branch)).toBe('Our change')
  await expect(page.getByRole('dialog')).toHaveCount(0)

  const fork = forge.addRepository('eve/shop', { parent: 'acme/shop' })
  git('switch', '--quiet', '--detach')
  write({ '.mcp.json': '{}' })
  git('add', '.')
  git('commit', '--quiet', '--message=Add a server')
  git('push', '--quiet', '--no-verify', fork.url, 'HEAD:refs/heads/servers')
  git('switch', '--quiet', 'main')
  git('config', 'signalbox.setup', 'touch set-up')
  shop.addRequest({ from: 'eve/shop', branch: 'servers', author: 'eve', title: 'Add a server' })
  await page.keyboard.press('Control+n')
  await expect(page.getByRole('button', { name: /^Place:/ })).toBeVisible()
  await box.send('#2')
  await expect(dialog('Do you trust eve’s branch?')).toContainText(/\.mcp\.json.*touch set-up/)
  await box.shot('stranger')
  await box.button('Trust and start').click()
  await expect(page.getByRole('region', { name: 'Worktree' })).toContainText(/pr-2-servers.*1 ahead/)
  const stranger = (await box.sessions()).find(({ title }) => title === 'Add a server')
  expect(['.mcp.json', 'set-up'].map((name) => existsSync(join(stranger.folder, name)))).toEqual([true, false])

  fork.git('update-ref', 'refs/heads/servers', fork.git('commit-tree', 'servers^{tree}', '-p', 'servers', '-m', 'More'))
  await box.button('Update').click()
  await box.button('Trust and update').click()
  await expect(page.getByRole('region', { name: 'Worktree' })).toContainText('2 ahead')
  await forge.close()
})
