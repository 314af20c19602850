// Uses the features that each fill tables of their own, through the window's bridge and the command line.
import { randomUUID } from 'node:crypto'
import { cpSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { bash, expect } from '../e2e/support/machine.ts'
import { initRepository } from '../support/git.ts'
import { startGitHub } from '../support/github.ts'
import { claudeLimits, inSeconds } from '../support/plan-limits.ts'

const FINDING = { path: 'src/cart/total.js', line: 10, text: 'It still rounds line by line.' }

const viewOf = async (box, id) => (await box.sessions()).find((session) => session.id === id)
const rests = async (machine, id) => expect(await machine.cli('wait', id)).toMatchObject({ code: 0 })

/** A second project, with specs and a remote on the stand-in for GitHub. */
export async function makeShop(machine, source) {
  const folder = join(machine.home, 'shop')
  cpSync(source, folder, { recursive: true })
  const repo = initRepository(folder, machine.home)
  repo.identify()
  repo.commit({ 'notes.txt': 'one\n' })
  const forge = await startGitHub(machine.home)
  repo.git('remote', 'add', 'origin', forge.addRepository('acme/shop').url)
  repo.git('push', '--quiet', '--set-upstream', 'origin', 'main')
  return folder
}

/** Attempts with their checks and verdicts, and an artifact's server. */
export async function keepAnAttempt(machine, box) {
  const [fix, page, ...attempts] = await box.call('startDemo')
  const checks = () => Promise.all(attempts.map(async ({ id }) => (await viewOf(box, id)).attempt.check?.state))
  await expect.poll(checks).toEqual(['failed', 'passed'])
  await box.call('keepAttempt', { session: attempts[1].id })
  for (const [{ id }, answer] of [
    [fix, 'deny'],
    [page, 'allow'],
  ]) {
    await expect.poll(async () => (await viewOf(box, id)).status).toBe('waiting')
    const request = (await machine.cli('inbox', '--json')).json().find(({ session }) => session === id)
    expect(await machine.cli('answer', request.id, answer)).toMatchObject({ code: 0 })
    await rests(machine, id)
  }
}

/** A task with a meter, a rewind, a viewed file, a reviewer's finding and a pull request. */
export async function publishATask(machine, box, folder) {
  machine.script({
    round: [
      bash('sed -i s/floor/round/ src/cart/total.js'),
      { text: 'It now rounds.', headers: claudeLimits(0.42, inSeconds(3600)) },
    ],
    why: [{ text: 'Because a cent was lost.' }],
    review: [{ text: JSON.stringify({ summary: 'Nearly right.', findings: [FINDING] }) }],
  })
  const agent = 'claude_local'
  const task = { folder, agent, mode: 'auto', branch: 'round', prompt: 'Round the total [[round]]' }
  const { id: session } = await box.call('createWorktreeSession', task)
  await rests(machine, session)
  await box.call('sendPrompt', { id: randomUUID(), session, text: 'Why? [[why]]' })
  await rests(machine, session)

  const { items } = (await machine.cli('export', session)).json()
  const { id: item, checkpoint } = items.findLast(({ kind }) => kind === 'user')
  const restoration = { kind: 'rewind', checkpoint, item, prompt: 'Why?', parts: 'conversation' }
  await box.call('restoreFiles', { session, restoration })

  const [{ path, before, after }] = (await box.call('changes', { session })).files
  await box.call('markViewed', { session, file: { path, before, after }, viewed: true })
  await box.call('renameSession', { session, title: 'Round the total [[review]]' })
  await box.call('askForReview', { session, scope: 'branch', agent })
  await expect.poll(() => box.call('listFindings', { session })).toMatchObject([FINDING])

  await box.call('renameSession', { session, title: 'Round the total' })
  await box.call('markSession', { session, pinned: true })
  await box.call('commitFiles', { session, paths: [path], message: 'Round the total' })
  await box.call('pushBranch', { session })
  await box.call('openPullRequest', { session, title: 'Round the total', body: 'It now rounds.', draft: false })
}

export async function dismissAFailure(machine, box, folder) {
  machine.script({ refused: [{ error: { status: 400, message: 'The request was refused.' } }] })
  const { id } = await box.call('createSession', { folder, agent: 'claude_local', prompt: 'Fail [[refused]]' })
  expect(await machine.cli('wait', id)).toMatchObject({ code: 1 })
  await box.call('dismissFailure', { session: id, at: (await viewOf(box, id)).updatedAt })
}

/** An order that was accepted, and then a proposal and reviews that wait. */
export async function planTwice(box, folder) {
  const { proposal } = await box.call('planSpecs', { folder, agent: 'demo', steps: ['propose'] })
  const plan = proposal.answer.workstreams.map(({ id, dependsOn }) => ({ id, dependsOn }))
  await box.call('acceptPlan', { folder, plan })
  await box.call('planSpecs', { folder, agent: 'demo', steps: ['propose', 'review'] })
}

/** A session that began under the default account, and went on under a named one. */
export async function changeAccount(machine, folder) {
  machine.script({ tax: [{ text: 'It is 8%.' }], again: [{ text: 'Still 8%.' }] })
  const [{ id }] = (
    await machine.cli('start', folder, '--prompt', 'What is the tax? [[tax]]', '--wait', '--json')
  ).json()
  mkdirSync(join(machine.home, '.claude-work'))
  const signIn = { claudeAiOauth: { accessToken: 'token-of-a-plan', scopes: ['user:inference'], expiresAt: 4e12 } }
  machine.write('.claude-work/.credentials.json', JSON.stringify(signIn))
  const continued = await machine.cli(
    'continue',
    id,
    '--account',
    'work',
    '--prompt',
    'Sure? [[again]]',
    '--wait',
    '--json',
  )
  expect(continued.json()).toMatchObject({ account: 'work', answer: 'Still 8%.' })
}

/** A task that began on another host, and was moved here. */
export async function bringATask(machine, box, far) {
  machine.script({ there: [{ text: 'Begun over there.' }] })
  const task = ['--host', 'devbox', '--prompt', 'Retry the webhooks [[there]]', '--wait', '--json']
  const [{ id }] = (await machine.cli('start', far.folder, ...task)).json()
  const listed = async () => (await box.sessions()).find((session) => session.id.includes(id))
  await expect.poll(listed).toBeDefined()
  const folder = join(machine.home, 'api')
  cpSync(far.folder, folder, { recursive: true })
  const { session } = await box.call('moveTask', { session: (await listed()).id, folder })
  expect((await machine.cli('export', session.id)).stdout).toMatch(/Begun over there.*Moved here from devbox/s)
}
