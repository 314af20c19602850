import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import * as pty from 'node-pty'
import { codexEnv } from '../support/codex-env.ts'
import { initRepository } from '../support/git.ts'
import { createGate } from '../support/model-server/index.ts'
import { processesIn } from '../support/processes-in.ts'
import { bash, ELECTRON, expect, MAIN, test, tool } from './support/machine.ts'

const SPEC_AGENT = fileURLToPath(new URL('../support/spec-agent.mjs', import.meta.url))
const DEMO = fileURLToPath(new URL('../../resources/demo', import.meta.url))
const CLI = ['--disable-warning=ExperimentalWarning', join(MAIN, 'cli.js')]
const DONE = { text: 'Done.' }
const exec = (cmd) => tool('exec_command', { cmd })
const statesOf = ({ workstreams }) => Object.fromEntries(workstreams.map(({ id, state }) => [id, state]))

function setUp(machine, files) {
  const agents = {
    codex_local: { env: codexEnv(machine.home, machine.model.url) },
    scripted: { command: [process.execPath, SPEC_AGENT] },
  }
  // The checks and hooks here signal through the home folder. test/main/sandbox runs specs confined.
  machine.settings({ agents, sandbox: 'never' })
  machine.write('.gitconfig', '[user]\nname = Ada\nemail = ada@example.com\n')
  const repository = initRepository(machine.folder, machine.home)
  repository.commit(files)
  const options = { cwd: machine.folder, env: { ...machine.env, ELECTRON_RUN_AS_NODE: '1' } }

  return {
    ...repository,
    merges: () => repository.git('log', '--merges', '--first-parent', '--format=%s').split('\n').slice(0, -1).sort(),
    status: async () => (await machine.cli('status', '--json')).json(),

    /** Starts a run, and gives the function that ends it with a signal, to the command or to its host. */
    startRun() {
      const child = spawn(ELECTRON, [...CLI, 'run', '--mode', 'auto'], { ...options, stdio: 'ignore' })
      const exited = once(child, 'exit')
      return async (signal, target = 'command') => {
        if (target === 'host') await machine.endHost(signal)
        else child.kill(signal)
        const [code] = await exited
        await expect.poll(() => processesIn(machine.home)).toEqual([])
        return code
      }
    },

    /** Runs a command on a terminal, where `answer` gives what to type at each question. */
    async onTerminal(args, answer) {
      const terminal = pty.spawn(ELECTRON, [...CLI, ...args], { ...options, cols: 200 })
      let [screen, answered] = ['', 0]
      terminal.onData((data) => {
        screen += data
        if (!/(instead|number|\]o|\]): $/.test(screen)) return
        terminal.write(`${answer(screen.slice(answered))}\r`)
        answered = screen.length
      })
      const { exitCode } = await new Promise((resolve) => terminal.onExit(resolve))
      return { code: exitCode, screen }
    },
  }
}

/** Puts a git on the PATH that kills its caller, once, after the command for which this shell test holds. */
function killAfterGit(machine, condition) {
  const script = `/usr/bin/git "$@"; code=$?\nif ${condition} && rm "$HOME/armed" 2>/dev/null; then kill -9 $PPID; fi\nexit $code`
  machine.write('bin/git', `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  machine.write('armed', '')
  const bin = join(machine.home, 'bin')
  if (!machine.env.PATH.startsWith(bin)) machine.env.PATH = `${bin}:${machine.env.PATH}`
}

test('Claude and Codex build four specs, through a kill in the run and two in a merge', { tag: '@full' }, async ({
  machine,
}) => {
  test.slow()
  const verify = 'touch "$HOME/verifying"; test -e "$HOME/go" || sleep 100; cmp alpha.txt gamma.txt'
  const repository = setUp(machine, {
    'shared.txt': 'start\n',
    'specs/alpha.md': '# Alpha\n[[alpha]]',
    'specs/beta.md': '---\nadapter: codex_local\nrequiredCapabilities: web_fetch\n---\n# Beta\n[[beta]]',
    'specs/delta.md': '---\nverify: grep -q delta shared.txt\n---\n# Delta\n[[delta]]',
    'specs/gamma.md': `---\nadapter: codex\ndependsOn: [alpha, beta, delta]\nverify: ${verify}\n---\n# Gamma\n[[gamma]]`,
  })
  const start = repository.own()
  const refused = await machine.cli('run', '--mode', 'auto')
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/beta\.md: Codex lacks web_fetch.*claude_local/),
  })
  expect([repository.own(), machine.model.requests]).toEqual([start, []])
  expect((await machine.cli('run')).code).toBe(2)
  repository.commit({ 'specs/beta.md': '---\nadapter: codex_local\n---\n# Beta\n[[beta]]' })

  // None of the three gets its last answer before the kill, so all are at work at one time.
  const { gate, release } = createGate()
  const midTurn = new Set()
  const held = ({ script }) => {
    midTurn.add(script)
    return gate.then(() => DONE)
  }
  const orSettle = (command) => (request) =>
    bash(request.raw.includes('stopped on conflicts') ? 'printf "alpha\\ndelta\\n" > shared.txt' : command)
  machine.script({
    alpha: [orSettle('echo alpha | tee alpha.txt > shared.txt'), held],
    beta: [exec('echo beta >> beta.txt'), held],
    delta: [orSettle('echo delta > shared.txt'), held],
    gamma: [exec('cp alpha.txt gamma.txt'), DONE],
  })
  let end = repository.startRun()
  await expect.poll(() => midTurn.size, { timeout: 120_000 }).toBe(3)
  const working = { alpha: 'working', beta: 'working', delta: 'working', gamma: 'queued' }
  expect(statesOf(await repository.status())).toEqual(working)
  await expect
    .poll(async () => (await repository.status()).workstreams[0].diff)
    .toEqual({ files: 2, added: 2, removed: 1 })
  expect(await end('SIGKILL', 'host')).toBe(1)
  expect(statesOf(await repository.status())).toMatchObject({ alpha: 'interrupted', gamma: 'held' })

  release()
  // Its first turn's work is still there, so there is nothing left to do.
  machine.script({ beta: [DONE] })
  end = repository.startRun()
  await expect.poll(() => existsSync(join(machine.home, 'verifying')), { timeout: 180_000 }).toBe(true)
  await end('SIGKILL')
  expect([repository.merges().length, repository.read('gamma.txt')]).toEqual([3, null])

  end = repository.startRun()
  await expect.poll(async () => (await repository.status()).workstreams[3].step).toMatch(/^Verify/)
  expect(await end('SIGINT')).toBe(1)
  expect(statesOf(await repository.status()).gamma).toBe('stopped')

  // The base has moved, and the record does not say so yet.
  const calls = machine.model.requests.length
  machine.write('go', '')
  killAfterGit(machine, 'echo "$*" | grep -q -e --ff-only')
  expect(await machine.cli('run', '--mode', 'auto')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Signalbox has closed'),
  })
  expect([repository.merges().length, statesOf(await repository.status()).gamma]).toEqual([4, 'interrupted'])

  const last = await machine.cli('run', '--mode', 'auto', '--json')
  expect([last.code, last.json().state, machine.model.requests.length]).toEqual([0, 'merged', calls])
  expect(last.json().workstreams[0].costUsd).toBeGreaterThan(0)
  expect(repository.merges()).toEqual([
    'Merge alpha: Alpha',
    'Merge beta: Beta',
    'Merge delta: Delta',
    'Merge gamma: Gamma',
  ])
  expect(['alpha', 'beta', 'gamma', 'shared'].map((name) => repository.read(`${name}.txt`))).toEqual([
    'alpha\n',
    'beta\n',
    'alpha\n',
    'alpha\ndelta\n',
  ])
  expect(await machine.cli('cleanup')).toMatchObject({ code: 0, stdout: 'Removed 4 worktrees.\n' })
  expect([repository.git('branch'), repository.git('status', '--porcelain')]).toEqual(['* main\n', ''])
})

test('status warns of what run would', async ({ machine }) => {
  setUp(machine, { 'specs/a.md': '# A\n---\ndependsOn: []\nverfy: make\n---\nBuild it.' })
  expect((await machine.cli('status')).stderr).toContain('Warning: a.md: “verfy” has no effect')
})

test('a failing verify, a dirty checkout and a question that nobody can answer all leave the base alone', {
  tag: '@full',
}, async ({ machine }) => {
  test.slow()
  const repository = setUp(machine, {
    'notes.txt': 'start\n',
    'specs/broken.md': '---\nverify: grep right answer.txt\n---\n[[broken]]',
    'specs/notes.md': '---\nadapter: codex_local\n---\n[[notes]]',
  })
  repository.write({ 'notes.txt': 'mine\n' })
  const [{ index }, tip] = [repository.own(), repository.git('rev-parse', 'main')]
  const patch = '*** Begin Patch\n*** Update File: notes.txt\n@@\n-start\n+theirs\n*** End Patch'
  machine.script({
    broken: [bash('touch denied.txt'), tool('Write', { file_path: 'answer.txt', content: 'wrong\n' }), DONE],
    notes: [tool('apply_patch', patch), DONE],
  })

  const run = await machine.cli('run', '--mode', 'edits', '--json')
  expect([run.code, statesOf(run.json())]).toEqual([1, { broken: 'failed', notes: 'waiting' }])
  expect(run.json().denied).toEqual([{ about: 'broken', request: 'touch denied.txt' }])
  expect(run.stderr).toContain('broken.md is verified with: grep right answer.txt')
  const [broken, notes] = run.json().workstreams
  expect(broken.problem).toContain('still fails on the merged result')
  expect(machine.model.requests.some(({ raw }) => raw.includes('Fix the cause'))).toBe(true)
  expect(notes.problem).toContain('uncommitted work on notes.txt')
  expect(repository.git('show', `${notes.branch}:notes.txt`)).toBe('theirs\n')
  expect([repository.git('rev-parse', 'main'), repository.read('notes.txt')]).toEqual([tip, 'mine\n'])
  expect(repository.own()).toMatchObject({ index, stash: '' })
  expect((await machine.cli('cleanup')).code).toBe(1)
})

test('a question on the terminal names the rule, and lets the user widen it', async ({ machine }) => {
  const spec = (name) => `---\nverify: sh tasks check ${name}\n---\nbuild: echo ${name} > ${name}.txt`
  const repository = setUp(machine, { tasks: '', 'specs/a.md': spec('a'), 'specs/b.md': spec('b') })
  const run = await repository.onTerminal(['run', '--agent', 'scripted'], (question) =>
    question.includes('Always allow which?') ? '2' : 'w',
  )
  expect(run.screen).toMatch(/would allow: sh tasks check [ab].*2\. sh tasks check …/s)
  expect([run.code, run.screen.match(/Allow\?/g).length]).toEqual([0, 1])
})

test('a bare run carries on with the agent that began', { tag: '@full' }, async ({ machine }) => {
  setUp(machine, { 'specs/a.md': 'build: test -e "$HOME/mended" && echo a > a.txt' })
  expect((await machine.cli('run', '--mode', 'auto', '--agent', 'scripted')).code).toBe(1)
  machine.write('mended', '')
  const { workstreams } = (await machine.cli('run', '--mode', 'auto', '--json')).json()
  expect(workstreams).toMatchObject([{ agent: 'scripted', state: 'merged' }])
})

test('the running app plans and builds the demo’s specs, with the questions on the terminal', { tag: '@full' }, async ({
  machine,
}) => {
  test.slow()
  cpSync(DEMO, machine.folder, { recursive: true })
  const repository = setUp(machine, {})
  const box = await machine.launch()
  await expect(box.button('Start session')).toBeVisible()

  const plan = await repository.onTerminal(['plan', '--agent', 'demo', '--no-review'], (question) =>
    question.includes('[c]hange') ? 'c' : question.includes('tax-line [rounding]') ? 'Rounding, refunds' : '',
  )
  expect(plan).toMatchObject({ code: 0, screen: expect.stringContaining('Overlap: refunds, thousands') })
  expect(repository.read('specs/tax-line.md')).toMatch(/dependsOn:.*rounding.*refunds/s)

  const run = await repository.onTerminal(['run', '--agent', 'demo'], () => 'y')
  expect(run).toMatchObject({ code: 0, screen: expect.stringContaining('4 of 4 merged into main') })
  for (const words of [
    'in the running app',
    'asks (Verify)',
    '+   const net = sum',
    'Settling a conflict in src/money.js',
  ])
    expect(run.screen).toContain(words)
  const { receipt } = await import(join(machine.folder, 'src/receipt.js'))
  expect(receipt([{ name: 'Piano', cents: -123456, quantity: 1 }], 0.1)).toBe(
    '1 × Piano  -$1,234.56\nTax  -$123.46\nTotal  -$1,358.02',
  )
  await expect(box.page.getByText('Separate thousands').first()).toBeVisible()
})

if (process.env.SIGNALBOX_TEST_FULL) {
  test('a kill after any git command loses nothing and merges nothing twice', async ({ machine }) => {
    test.setTimeout(30 * 60_000)
    const both = 'settle: printf "a\\nb\\n" > shared.txt'
    const repository = setUp(machine, {
      'shared.txt': 'start\n',
      'specs/a.md': `build: echo a > shared.txt\n${both}`,
      'specs/b.md': `---\nverify: test -s shared.txt\n---\nbuild: echo b > shared.txt\n${both}`,
      'specs/c.md': '---\ndependsOn: [a, b]\n---\nbuild: cp shared.txt c.txt',
    })
    let [calls, wasKilled] = [10, true]
    for (; wasKilled; calls += 2) {
      machine.write('calls', '')
      killAfterGit(machine, `echo >> "$HOME/calls"; test "$(wc -l < "$HOME/calls")" -gt ${calls}`)
      const run = await machine.cli('run', '--agent', 'scripted', '--mode', 'auto')
      wasKilled = run.stderr.includes('Signalbox has closed')
      expect(run.code, run.stdout + run.stderr).toBe(wasKilled ? 1 : 0)
      await expect.poll(() => processesIn(machine.home)).toEqual([])
    }
    expect(calls).toBeGreaterThan(30)
    expect([repository.merges(), repository.read('c.txt')]).toEqual([
      ['Merge a: a', 'Merge b: b', 'Merge c: c'],
      'a\nb\n',
    ])
  })
}

test('plan and run ask before an agent runs a fresh clone’s hooks', { tag: '@full' }, async ({ machine }) => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch "$HOME/hooked"' }] }] }
  const files = { 'specs/one.md': 'Make a file.', '.claude/settings.json': JSON.stringify({ hooks }) }
  const { onTerminal, merges } = setUp(machine, files)
  machine.script({ default: [bash('touch made.txt'), DONE] })

  for (const args of [['plan'], ['run', '--mode', 'auto']]) {
    const { code, stderr } = await machine.cli(...args)
    expect([code, stderr]).toEqual([1, expect.stringMatching(/It has \.claude\/settings\.json.*--trust/s)])
  }
  const declined = await onTerminal(['run', '--mode', 'auto'], () => 'n')
  expect([declined.code, declined.screen]).toEqual([1, expect.stringContaining('Do you trust it?')])
  expect(existsSync(join(machine.home, 'hooked'))).toBe(false)

  expect((await machine.cli('run', '--mode', 'auto', '--trust')).code).toBe(0)
  expect([existsSync(join(machine.home, 'hooked')), merges().length]).toEqual([true, 1])
  expect((await machine.cli('run', '--mode', 'auto')).code).toBe(0)
})
