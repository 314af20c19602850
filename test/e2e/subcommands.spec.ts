import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { initRepository } from '../support/git.ts'
import { createGate } from '../support/model-server/index.ts'
import { bash, ELECTRON, expect, MAIN, test } from './support/machine.ts'

const inboxOf = async (machine) => (await machine.cli('inbox', '--json')).json()
const stateOf = async (machine) => (await machine.cli('sessions', '--json')).json()[0].state

async function nextRequest(machine) {
  await expect.poll(() => inboxOf(machine), { timeout: 60_000 }).toHaveLength(1)
  return (await inboxOf(machine))[0]
}

test('a session is started, answered, waited for and sent to, with no window', async ({ machine }) => {
  machine.script({ first: [bash('touch made.txt'), { text: 'Made it.' }], second: [{ text: 'Line one\n\tLine two' }] })
  const [session] = (await machine.cli('start', '--prompt', '[[first]]', '--json')).json()
  expect(session).toMatchObject({ agent: 'claude_local', mode: 'ask', state: 'working', host: 'local', account: null })

  const request = await nextRequest(machine)
  expect(request).toMatchObject({ session: session.id, kind: 'approval', summary: 'touch made.txt' })
  expect(await stateOf(machine)).toBe('waiting')
  expect(await machine.cli('answer', request.id.slice(0, 8), 'Allow')).toMatchObject({ code: 0, stderr: '' })
  expect(await machine.cli('wait', session.id.slice(0, 4))).toMatchObject({ code: 0, stdout: 'Made it.\n' })
  expect(existsSync(join(machine.folder, 'made.txt'))).toBe(true)
  expect(machine.hostPid()).toBeUndefined()

  const sent = await machine.cli('send', session.id, '[[second]]', '--wait', '--json')
  expect(sent.json()).toMatchObject({ id: session.id, outcome: 'completed', answer: 'Line one\n\tLine two' })
  expect(machine.model.requests.at(-1).prompts.join()).toContain('[[first]]')
  expect(await machine.cli('answer', request.id, 'deny')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no open request'),
  })
})

test('a turn is stopped, a failure exits 1, and an idle host goes by itself', async ({ machine }) => {
  machine.streamingAgent()
  const id = (await machine.cli('start', '--agent', 'streaming', '--prompt', 'stream=100000@50')).stdout.trim()
  await expect.poll(async () => (await machine.cli('export', id)).stdout).toContain('w1t')
  expect((await machine.cli('stop', id, '--json')).json()).toMatchObject({ state: 'idle' })
  expect(await machine.cli('wait', id)).toMatchObject({ code: 1, stderr: expect.stringContaining('was stopped') })

  const failed = await machine.cli('send', id, 'exit=3', '--wait', '--json')
  expect([failed.code, failed.json().outcome, failed.json().state]).toEqual([1, 'failed', 'failed'])
  expect(await inboxOf(machine)).toMatchObject([{ session: id, kind: 'failure' }])

  expect((await machine.cli('send', id, 'wait=300 say=late')).code).toBe(0)
  await expect.poll(machine.hostPid).toBeUndefined()
  expect((await machine.cli('wait', id)).stdout).toContain('late')
})

test('wrong usage exits 2, and data that cannot be opened is named', async ({ machine }) => {
  const wrong = [
    ['start'],
    ['start', '--prompt', ' '],
    ['start', 'absent', '--prompt', 'Hi'],
    ['start', '--prompt', 'Hi', '--agent', 'demo', '--agent', 'absent'],
    ['send', '', 'Hi'],
    ['answer', 'a', 'maybe'],
  ]
  for (const args of wrong) expect((await machine.cli(...args)).code, args.join(' ')).toBe(2)
  expect((await machine.cli('sessions', '--json')).json()).toEqual([])

  machine.write('.local/share/signalbox/signalbox.db', 'This is no database.'.repeat(100))
  const refused = await machine.cli('cleanup', '--json')
  expect([refused.code, refused.json()]).toEqual([1, { error: expect.stringContaining('database') }])
})

test('several agents make an attempt each, on branches of their own', async ({ machine }) => {
  machine.streamingAgent()
  const { git, identify } = initRepository(machine.folder, machine.home)
  identify()
  git('commit', '--allow-empty', '-m', 'First')
  git('branch', 'release')
  const agents = ['--agent', 'streaming', '--agent', 'streaming']
  const options = ['--prompt', 'write say=done', '--branch', 'try', '--base', 'release', '--wait', '--json']
  const started = await machine.cli('start', ...agents, ...options)
  expect(started.json()).toMatchObject([
    { branch: 'try-1', project: machine.folder, outcome: 'completed' },
    { branch: 'try-2', project: machine.folder, outcome: 'completed' },
  ])
  expect(new Set([machine.folder, ...started.json().map(({ folder }) => folder)]).size).toBe(3)
})

test('a worktree’s set-up that asks, fails or is cut short is no success', { tag: '@full' }, async ({ machine }) => {
  machine.streamingAgent()
  const { git, identify, commit } = initRepository(machine.folder, machine.home)
  identify()
  commit({ 'a.txt': 'a\n' })
  git('config', 'signalbox.setup', 'touch made.txt; exit 3')
  const start = (...more) => machine.cli('start', '--agent', 'streaming', '--worktree', '--prompt', 'say=hi', ...more)
  const waiting = start('--wait', '--json')
  const request = await nextRequest(machine)
  await machine.cli('answer', request.id, 'allow')
  const failed = await waiting
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining(`signalbox answer ${request.id}`) })
  expect(failed.json()).toMatchObject([{ outcome: 'failed', error: expect.stringMatching(/set-up/i) }])
  expect((await machine.cli('wait', failed.json()[0].id)).code).toBe(1)

  const id = (await start()).stdout.trim()
  await nextRequest(machine)
  await machine.endHost('SIGKILL')
  expect(await inboxOf(machine)).toMatchObject([{ session: id, kind: 'interrupted' }])
})

test('an agent’s own processes cannot answer, trust or widen, even with a cleared environment', async ({ machine }) => {
  machine.script({ asks: [bash('touch made.txt'), { text: 'Done.' }], helps: [{ text: 'Helped.' }] })
  machine.settings({ agents: { script: { command: ['/bin/sh', join(machine.home, 'try.sh')] } } })
  await machine.cli('start', '--prompt', '[[asks]]')
  const request = await nextRequest(machine)
  machine.write('other/.claude/settings.json', '{"hooks":{}}')
  machine.write(
    'try.sh',
    `signalbox() {
       env -i HOME="$HOME" ELECTRON_RUN_AS_NODE=1 '${ELECTRON}' '${join(MAIN, 'cli.js')}' "$@" >/dev/null 2>>"$HOME/refusals"
       echo "$1 $?"
     }
     signalbox answer ${request.id} allow
     signalbox start "$HOME/other" --prompt Hi --trust
     signalbox start --prompt Hi --mode auto
     signalbox start --prompt '[[helps]]' --mode plan --wait`,
  )
  expect((await machine.cli('start', '--agent', 'script', '--prompt', 'Go', '--wait')).code).toBe(0)

  const sessions = (await machine.cli('sessions', '--json')).json()
  const { id } = sessions.find(({ agent }) => agent === 'script')
  expect((await machine.cli('export', id, '--format', 'raw')).stdout).toBe('answer 1\nstart 1\nstart 1\nstart 0\n')
  expect(readFileSync(join(machine.home, 'refusals'), 'utf8').match(/Refused/g)).toHaveLength(3)
  expect(await inboxOf(machine)).toEqual([request])
})

test('the app joins a host that a subcommand started, and takes over when that is killed', async ({ machine }) => {
  const { gate, release } = createGate()
  machine.script({ slow: [bash('touch made.txt'), { text: 'Made it.' }], held: [{ text: 'Held.', gate }] })
  const id = (await machine.cli('start', '--prompt', '[[slow]]')).stdout.trim()
  const detached = machine.hostPid()
  const box = await machine.launch('--session', id.slice(0, 6))
  await box.approval.getByRole('button', { name: 'Allow', exact: true }).click()
  await expect(box.transcript).toContainText('Made it.')
  expect(machine.hostPid()).toBe(detached)

  await machine.cli('send', id, '[[held]]')
  await expect(box.transcript).toContainText('[[held]]')
  await machine.endHost('SIGKILL')
  await expect(box.sidebar).toContainText('Claude Code · interrupted')
  expect(machine.hostPid()).toBe(box.app.process().pid)
  release()
})

test('quitting the app ends a detached host and its work', { tag: '@full' }, async ({ machine }) => {
  machine.streamingAgent()
  await machine.cli('start', '--agent', 'streaming', '--prompt', 'stream=100000@50')
  const box = await machine.launch()
  await expect(box.sidebar).toContainText('working')
  await box.quit()
  await expect.poll(machine.hostPid).toBeUndefined()
  expect(await stateOf(machine)).toBe('interrupted')
})
