import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { ELECTRON, expect, STREAMING_AGENT, test } from '../e2e/support/machine.ts'
import { initRepository } from '../support/git.ts'
import { compare, inTurns, limit, report, timed } from './support/figures.ts'
import { memoryMb, processorMsDuring } from './support/usage.ts'

const AGENTS = 40
/** Of every four agents, three have a worktree. */
const hasWorktree = (at) => at % 4 !== 3
/** Each process collects its garbage a few times after its last work. */
const SETTLE_MS = 40_000
const IDLE_MS = 20_000

const isAgent = ([, script]) => script === STREAMING_AGENT

test('forty confined agents in thirty worktrees', async ({ machine }) => {
  machine.streamingAgent()
  const { commit, identify } = initRepository(machine.folder, machine.home)
  commit({ 'notes.txt': 'one\n' })
  identify()
  // A sandbox sees only the folders that the home folder had when it began.
  machine.write('.state/begun', '')
  const gitCalls = machine.write('git-calls', '')
  machine.write('.bin/git', `#!/bin/sh\necho "$*" >> ${gitCalls} 2>/dev/null\nexec /usr/bin/git "$@"\n`, {
    mode: 0o755,
  })
  const box = await machine.launch(machine.folder, '--agent', 'streaming')
  await expect(box.composer).toBeVisible()
  const { pid } = box.app.process()
  let started = 0

  async function memoryNow() {
    await delay(started === 0 ? SETTLE_MS / 4 : SETTLE_MS)
    const agents = memoryMb(pid, isAgent)
    return { agents, own: memoryMb(pid) - agents }
  }

  /** Each stays in its turn until there is a file `.state/rest`. */
  async function memoryWith(count) {
    for (; started < count; started++) {
      const request = { agent: 'streaming', folder: machine.folder, mode: 'auto' }
      const { id } = await box.call(hasWorktree(started) ? 'createWorktreeSession' : 'createSession', request)
      await box.call('sendPrompt', { id: crypto.randomUUID(), session: id, text: `items=20 until=.state/rest` })
      const sessionOf = async () => (await box.sessions()).find((session) => session.id === id)
      await expect.poll(sessionOf).toMatchObject({ status: 'working', live: { confined: true }, queue: [] })
    }
    return memoryNow()
  }

  const none = await memoryWith(0)
  const few = await memoryWith(AGENTS / 10)
  const all = await memoryWith(AGENTS)
  report('Our memory for each of 4 agents at work', (few.own - none.own) / (AGENTS / 10), 'MB')
  limit('Our memory for each of 40 agents at work', (all.own - none.own) / AGENTS, { unit: 'MB', atMost: 15 })
  report('… and each agent’s own', all.agents / AGENTS, 'MB')

  machine.write('.state/rest', '')
  await expect.poll(async () => (await box.sessions()).filter(({ status }) => status !== 'idle')).toEqual([])
  await delay(SETTLE_MS / 2)
  const resting = await memoryNow()
  limit('Our memory for each of 40 agents at rest', (resting.own - none.own) / AGENTS, { unit: 'MB', atMost: 15 })
  const stillUp = (await box.sessions()).filter(({ live }) => live?.confined)
  limit('… of which still have a process', stillUp.length, { unit: '', atMost: 6 })

  // On the screen is what follows the disk most closely: a worktree's session, with its review.
  const sessions = await box.sessions()
  const shown = sessions.find(({ branch }) => branch !== null)
  expect((await machine.cli('--session', shown.id)).code).toBe(0)
  await expect(box.page.locator('.worktree-bar')).toBeVisible()
  await box.page.keyboard.press('Control+Shift+G')
  await expect(box.button('Hide the side panel')).toBeVisible()
  await delay(SETTLE_MS)
  writeFileSync(gitCalls, '')
  const used = await processorMsDuring(pid, () => delay(IDLE_MS))
  limit('Idle, 40 agents in 30 worktrees', (100 * used) / IDLE_MS, { unit: '% of a core', atMost: 1 })
  limit('… git processes meanwhile', readFileSync(gitCalls, 'utf8').split('\n').length - 1, { unit: '', atMost: 0 })
})

test('a subcommand against a running host', async ({ machine }) => {
  const box = await machine.launch()
  await expect(box.sidebar).toBeVisible()
  await delay(5000)
  const asNode = { env: { ...machine.env, ELECTRON_RUN_AS_NODE: '1' } }
  const [subcommand, baseline, runtime] = await inTurns(
    15,
    () => timed(async () => expect((await machine.cli('sessions')).code).toBe(0)),
    () => timed(() => execFileSync(process.execPath, ['-e', '0'], { env: machine.env })),
    () => timed(() => execFileSync(ELECTRON, ['-e', '0'], asNode)),
  )
  compare('signalbox sessions, against a running host', subcommand, {
    unit: 'ms',
    baseline,
    of: 'node -e 0',
    atMost: 2,
  })
  report('… of which Electron takes this to start as Node', runtime, 'ms')
})
