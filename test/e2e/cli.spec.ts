import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { processesIn } from '../support/processes-in.ts'
import { throughLauncher } from './support/launcher.ts'
import { ELECTRON, expect, FAKE_AGENT, MAIN, test } from './support/machine.ts'

const LAUNCHER = fileURLToPath(new URL('../../bin/signalbox.js', import.meta.url))

test('the launcher starts a session, passes Chromium’s switches on, and ends cleanly on a signal', async ({
  machine,
}) => {
  machine.script({
    default: [({ prompts }) => ({ text: `Got ${prompts.some((prompt) => prompt.includes('--lang=fr é'))}` })],
  })
  const env = {
    ...machine.env,
    ...machine.display,
    SIGNALBOX_OUT_DIR: process.env.SIGNALBOX_OUT_DIR,
    ELECTRON_OVERRIDE_DIST_PATH: ELECTRON.replace(/[\\/][^\\/]+$/, ''),
  }
  const command = [process.execPath, LAUNCHER, '.', '--prompt', '--lang=fr é']
  const code = await throughLauncher(command, { cwd: machine.folder, env }, (box) =>
    expect(box.transcript).toContainText('Got true'),
  )
  expect(code).toBe(0)
  await expect.poll(() => processesIn(machine.home)).toEqual([])
})

test('no thread starts while Chromium still sets variables, which can crash it', async ({ machine }) => {
  const watcher = machine.write(
    'watch.cjs',
    `const { app } = require('electron')
     process.on('worker', () => app.exit(app.isReady() ? 0 : 3))`,
  )
  const args = ['-r', watcher, '--no-sandbox', join(MAIN, 'index.js')]
  const app = spawn(ELECTRON, args, { env: { ...machine.env, ...machine.display }, stdio: 'ignore' })
  expect(await once(app, 'exit')).toEqual([0, null])
})

test('a running app takes requests, and sessions are read while it runs', async ({ machine }) => {
  const bytes = Buffer.concat([
    Buffer.from('crlf\r\n\nünï\n'),
    Buffer.from([0xff, 0x00, 0x0a]),
    Buffer.from('no line feed'),
  ])
  machine.settings({
    agents: { odd: { command: [process.execPath, FAKE_AGENT, 'warn=not stdout', `binary=${bytes.toString('hex')}`] } },
  })
  machine.script({ default: [{ text: 'Answered.' }] })
  const box = await machine.launch()
  await expect(box.button('Start session')).toBeVisible()

  const prompt = `é & %PATH%\n${'x'.repeat(40_000)}`
  expect(await machine.cli('--mode', 'plan', '--prompt', prompt)).toMatchObject({ code: 0, stdout: '' })
  await expect(box.turns).toHaveCount(1)
  expect(machine.model.requests[0].prompts.join()).toContain(prompt)
  expect((await machine.cli('.', '--agent', 'odd')).code).toBe(0)
  await expect(box.transcript).toContainText('Exited with code 0.')

  const [odd, claude] = (await machine.cli('sessions', '--json')).json()
  expect(claude).toMatchObject({
    agent: 'claude_local',
    folder: machine.folder,
    mode: 'plan',
    title: expect.stringMatching(/^é & %PATH% x+…$/),
  })
  expect((await machine.cli('sessions')).stdout).toMatch(new RegExp(`^ID +AGENT.*\\n${odd.id} +odd `))
  expect((await machine.cli('export', odd.id, '--format', 'raw')).bytes).toEqual(bytes)
  expect((await machine.cli('export', claude.id, '--format', 'json')).json()).toMatchObject({
    id: claude.id,
    items: [{ kind: 'user', text: prompt }, { text: 'Answered.' }, { kind: 'turn' }],
  })

  expect((await machine.cli('--session', claude.id)).code).toBe(0)
  await expect(box.transcript).toContainText('Answered.')
  await box.quit()
  await expect((await machine.launch('--session', odd.id)).transcript).toContainText('no line feed')
})

test('mistakes are reported on the terminal, with no display', async ({ machine }) => {
  for (const [args, code, message] of [
    [['export', 'nope'], 1, /There is no session nope/],
    [['--session', 'nope'], 1, /There is no session nope/],
    [['sesions'], 2, /There is no folder .*sesions/],
    [['--agent', 'hal'], 2, /no agent “hal”.*claude_local/],
    [['--bogus'], 2, /unknown option/],
    [[], 1, /no display/],
  ]) {
    expect(await machine.cli(...args)).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(message) })
  }
  expect(await machine.cli('sessions', '--json')).toMatchObject({ code: 0, stdout: '[]\n' })
})

test('doctor says what was found and what is wrong', async ({ machine }) => {
  const healthy = await machine.cli('doctor')
  expect(healthy).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/✓ Claude Code \(claude_local\): 2\.1\.358.*\.bin\/claude/),
  })
  expect(healthy.stdout.match(/Looked in: ~\/\.bin/g)).toHaveLength(1)
  expect(healthy.stdout).toContain('Looked in: the same places as for ')
  machine.settings({ them: 'dark', agents: { claude_local: { path: '/nowhere/claude' } } })
  const report = await machine.cli('doctor', '--json')
  expect(report.code).toBe(1)
  expect(report.json().agents[0]).toMatchObject({
    type: 'claude_local',
    state: 'missing',
    searched: ['/nowhere/claude'],
  })
  expect(report.json().problems[0]).toMatch(/unknown.*them/)
})
