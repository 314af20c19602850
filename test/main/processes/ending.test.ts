import { spawn } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { fakeEnv, isAlive, optionsFor, pidsIn, scratchFolder, startFake, until } from './harness.ts'

const STUBBORN_TREE = ['ignore-signals', 'describe', 'detach', 'detach-bare', 'orphan-bare', 'print=ready']

test('stop lets an agent say its last words and choose its exit code', async () => {
  const { agent, texts, printed } = await startFake(['farewell=saved', 'print=ready', 'hang'])
  await printed('ready')
  agent.stop()
  expect(await agent.exited).toEqual({ code: 0 })
  expect(texts()).toEqual(['ready', 'saved'])
})

test('stop ends a tree that ignores signals, and no other', async () => {
  const bystander = await startFake(['echo'])
  const { agent, texts, printed } = await startFake([...STUBBORN_TREE, 'hang'])
  await printed('ready')
  const { all } = pidsIn(texts())
  expect(all.filter(isAlive)).toHaveLength(5)

  agent.stop()
  agent.stop()
  expect(await agent.exited).toEqual({ code: 137 })
  expect(all.filter(isAlive)).toEqual([])
  bystander.agent.write('still here')
  await bystander.printed('still here')
})

test('a child that loses its parent during the stop is still ended', async () => {
  const { agent, texts, printed } = await startFake(['describe', 'detach-bare', 'print=ready', 'hang'])
  await printed('ready')
  agent.stop()
  expect(await agent.exited).toEqual({ code: 143 })
  expect(pidsIn(texts()).all.filter(isAlive)).toEqual([])
})

test('stop finishes while paused, and delivers what was printed', async () => {
  const progress = join(scratchFolder(), 'progress')
  const { agent, texts } = await startFake(['ignore-signals', `progress=${progress}`, 'flood=100000'])
  agent.pause()
  await until(() => expect(Number(readFileSync(progress, 'utf8'))).toBeGreaterThan(0))
  agent.stop()
  expect(await agent.exited).toEqual({ code: 137 })
  expect(texts().length).toBeGreaterThan(Number(readFileSync(progress, 'utf8')))
  expect(texts().length).toBeLessThan(3000)
})

test('an agent that dies takes its detached children with it', async () => {
  const { agent, texts } = await startFake(['describe', 'detach', 'orphan-bare', 'die'])
  expect(await agent.exited).toEqual({ code: 137 })
  const { children, all } = pidsIn(texts())
  expect(children).toHaveLength(2)
  expect(all.filter(isAlive)).toEqual([])
})

test('a daemon that cannot be traced does not hold up the exit by keeping a pipe open', async () => {
  const { agent, texts } = await startFake(['describe', 'escape', 'warn=tail'])
  expect(await agent.exited).toEqual({ code: 0 })
  const [daemon] = pidsIn(texts()).children
  expect(isAlive(daemon)).toBe(true)
  process.kill(daemon, 'SIGKILL')
  expect(texts('stderr')).toEqual(['tail'])
})

test('when the relay is killed, the host ends the tree', async () => {
  const { agent, texts, printed } = await startFake([
    'ignore-signals',
    'describe',
    'detach',
    'detach-bare',
    'print=ready',
    'hang',
  ])
  await printed('ready')
  const { relay, all } = pidsIn(texts())
  process.kill(relay, 'SIGKILL')
  expect(await agent.exited).toEqual({ code: 137 })
  expect(all.filter(isAlive)).toEqual([])
})

test.runIf(IS_FULL)('stop finishes even if the relay is frozen', async () => {
  const { agent, texts, printed } = await startFake(['describe', 'print=ready', 'hang'])
  await printed('ready')
  const { relay, all } = pidsIn(texts())
  process.kill(relay, 'SIGSTOP')
  agent.stop()
  await agent.exited
  expect(all.filter(isAlive)).toEqual([])
})

test.each([
  ['idle', ['hang']],
  ['flooding a paused host', ['print=pause', 'flood=20000', 'hang']],
])(
  'SIGKILL of the host leaves no process and no file, and never ends the input, with the agent %s',
  async (_name, steps) => {
    const temporary = scratchFolder()
    const options = JSON.stringify(
      optionsFor([`note-end=${join(temporary, 'input-ended')}`, ...STUBBORN_TREE, ...steps]),
    )
    const host = spawn(process.execPath, [join(import.meta.dirname, 'host.ts'), options], {
      env: { ...fakeEnv, HOME: scratchFolder(), TMPDIR: temporary },
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    onTestFinished(() => host.kill('SIGKILL'))
    const lines = []
    createInterface(host.stdout).on('line', (line) => lines.push(line))
    await until(() => expect(lines).toContain(steps.length > 1 ? 'pause' : 'ready'))
    const { all } = pidsIn(lines)
    expect(all.filter(isAlive)).toHaveLength(5)

    host.kill('SIGKILL')
    await until(() => expect(all.filter(isAlive)).toEqual([]))
    expect(readdirSync(temporary)).toEqual([])
  },
)
