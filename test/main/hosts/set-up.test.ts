import { execFileSync } from 'node:child_process'
import { appendFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { prepareSsh } from '#main/client/remote/ssh.ts'
import { readSshNames } from '#main/client/remote/ssh-names.ts'
import { createCredentials } from '#main/host/projects/forge/credentials.ts'
import { parseSettings } from '#main/system/settings/parse.ts'
import { openDesk } from '../../support/desk.ts'
import {
  BASIC_ENV,
  builtBundle,
  connectThrough,
  farAgent,
  farMachine,
  must,
  tryTunnel,
} from '../../support/far-host.ts'
import { CAN_HOST } from '../../support/far-machine.ts'
import { IS_FULL } from '../../support/full.ts'
import { startNodeMirror } from '../../support/node-mirror.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner, until } from '../../support/services.ts'

describe.runIf(CAN_HOST)('another machine', () => {
  test('an empty home with an old Node is offered the official one, and set up once', async () => {
    const far = await farMachine('command', { hasNode: false })
    const mirror = await startNodeMirror(far)
    onTestFinished(mirror.close)
    const env = { ...BASIC_ENV, NODEJS_ORG_MIRROR: `${mirror.url}/`, ANTHROPIC_API_KEY: 'key-of-the-laptop' }
    expect((await tryTunnel(far, { env })).error).toMatchObject({
      retries: false,
      nodeOffer: { platform: expect.stringMatching(/^linux/) },
    })
    mirror.isCorrupt = true
    expect(mirror.requests).toBe(0)
    expect((await tryTunnel(far, { env, installNode: true })).error.problem).toContain(
      'does not match its published sum',
    )
    expect(readdirSync(far.home)).toEqual([])

    mirror.isCorrupt = false
    const progress = []
    const onProgress = (each) => progress.push(each)
    const tunnel = must(await tryTunnel(far, { env, installNode: true, onProgress }))
    const finished = progress.filter(({ bytes, bytesDone }) => bytes === bytesDone).map(({ step }) => step)
    expect(finished).toEqual(['download-node', 'upload-node', 'upload-host'])
    expect(readdirSync(far.builds)).toEqual([expect.stringMatching(/^[\d.]+-[\da-f]{12}$/)])
    const { client } = await connectThrough(tunnel, 'subcommand')
    expect(must(await client.call('appState', {})).home).toBe(far.home)
    expect(readFileSync(`/proc/${far.hostPid()}/environ`, 'utf8')).not.toContain('key-of-the-laptop')

    progress.length = 0
    must(await tryTunnel(far, { env, onProgress }))
    expect(progress).toEqual([])
    await client.call('leave', {})
    await until(far.hostPid).toBeUndefined()
  })

  test('ssh asks about a new key and for a passphrase, sends no variable, and refuses a changed key', async () => {
    const far = await farMachine('ssh', { passphrase: 'open sesame' })
    writeFileSync(far.at('known_hosts'), '')
    appendFileSync(far.at('ssh_config'), 'SendEnv LAPTOP_*\n')
    const credentials = createCredentials((await builtBundle()).script('askpass'))
    const asked = []
    function onPrompts([prompt]) {
      if (!prompt) return
      asked.push(prompt)
      credentials.answer(prompt.id, prompt.isSecret ? 'open sesame' : 'yes')
    }
    const env = { ...BASIC_ENV, LAPTOP_KEY: 'key-of-the-laptop' }
    await connectThrough(must(await tryTunnel(far, { env, credentials, onPrompts })))
    expect(asked).toMatchObject([
      { text: expect.stringContaining('key fingerprint is SHA256:'), isSecret: false },
      { text: expect.stringContaining('Enter passphrase'), isSecret: true },
    ])
    expect(readFileSync(`/proc/${far.hostPid()}/environ`, 'utf8')).not.toMatch(
      /key-of-the-laptop|ASKPASS|SSH_AUTH_SOCK/,
    )

    far.changeHostKey()
    const known = readFileSync(far.at('known_hosts'), 'utf8')
    for (const lax of ['', 'StrictHostKeyChecking no\nLogLevel QUIET\n']) {
      appendFileSync(far.at('ssh_config'), lax)
      const { error } = await tryTunnel(far, { credentials, onPrompts })
      expect(error).toEqual({ retries: false, problem: expect.stringMatching(/host key has changed.*known_hosts:1/) })
    }
    expect([asked.length, readFileSync(far.at('known_hosts'), 'utf8')]).toEqual([2, known])
  })

  test.runIf(IS_FULL).for(['work', 'client'])(
    'a new build is uploaded beside the old, and takes over when the last %s has gone',
    async (last) => {
      const far = await farMachine('command')
      far.configure({ agents: { streaming: farAgent(far, 'streaming-agent.mjs', { protocol: 'acp' }) } })
      const built = await builtBundle()
      const main = scratchFolder()
      cpSync(dirname(built.script('cli')), main, { recursive: true })
      appendFileSync(join(main, 'cli.js'), '// older\n')
      const old = must(await tryTunnel(far, { bundle: { ...built, script: (name) => join(main, `${name}.js`) } }))
      const { client } = await connectThrough(old)
      must(await client.call('createSession', { agent: 'streaming', folder: far.home, prompt: 'stream=100000@20' }))
      const oldHost = far.hostPid()
      if (last === 'work') old.close()

      const desk = await openDesk(await startOwner({}), { devbox: far.settings }, { upgradeLookMs: 50 })
      await until(() => desk.view().status).toMatchObject({ state: 'connected', isOutdated: true })
      expect([far.hostPid(), readdirSync(far.builds).length]).toEqual([oldHost, 2])
      await until(() => [...desk.sessions.values()]).toMatchObject([{ status: 'working' }])
      await desk.must('stop', { session: [...desk.sessions.keys()][0] })
      if (last === 'client') {
        await until(() => [...desk.sessions.values()]).toMatchObject([{ status: 'idle' }])
        expect(far.hostPid()).toBe(oldHost)
        old.close()
      }
      await until(() => desk.view().status).toMatchObject({ state: 'connected', isOutdated: false })
      expect(far.hostPid()).not.toBe(oldHost)
      await until(() => [...desk.sessions.values()]).toMatchObject([{ status: 'idle', failure: null }])
    },
  )

  test('each way of failing names its cause', async () => {
    const far = await farMachine('command')
    const troubleOf = async (command) => (await tryTunnel({ settings: { command } })).error
    expect(await troubleOf(['no-such-program'])).toMatchObject({
      problem: expect.stringMatching(/no-such-program was not found/),
      retries: false,
    })
    expect((await tryTunnel({ settings: { ssh: ['-F', 'none', '-p', '22'] } })).error.problem).toContain(
      'name no machine',
    )
    far.setDown(true)
    expect((await tryTunnel(far)).error).toEqual({
      problem: expect.stringContaining('No such container'),
      retries: true,
    })
    far.setDown(false)
    far.write('.local', 'a file in the way')
    expect((await tryTunnel(far)).error.problem).toMatch(/could not be copied there: mkdir/)
    writeFileSync(far.at('bin/uname'), '#!/bin/sh\necho FreeBSD amd64\n', { mode: 0o755 })
    expect((await tryTunnel(far)).error.problem).toContain('It runs FreeBSD amd64.')
    expect(existsSync(far.builds)).toBe(false)
  })
})

test.runIf(CAN_HOST)(
  'ssh lends no key agent, display or port, unless the host’s own arguments ask for the agent',
  async () => {
    const config = join(scratchFolder(), 'config')
    writeFileSync(config, 'ForwardAgent yes\nForwardX11 yes\nRemoteForward 9000 localhost:9000\nRequestTTY force\n')
    async function optionsWith(...own) {
      const { args, env } = await prepareSsh('ssh', ['-F', config, ...own, 'devbox'], BASIC_ENV)
      return execFileSync('ssh', ['-G', ...args], { env, encoding: 'utf8' })
        .match(/^(forward(agent|x11)|remoteforward|requesttty) .*/gm)
        .sort()
    }
    expect(await optionsWith()).toEqual(['forwardagent no', 'forwardx11 no', 'requesttty false'])
    expect(await optionsWith('-A')).toContain('forwardagent yes')
  },
)

test('the names in an ssh configuration are found, however it is written', async () => {
  const home = scratchFolder()
  mkdirSync(join(home, '.ssh/more'), { recursive: true })
  const lines = [
    '\ufeffHost devbox gpu-1 # the big one',
    '  HostName 10.0.0.1',
    'host=ci',
    '\tHOST "lab" *.corp !x a?',
    '#Host old',
  ]
  writeFileSync(
    join(home, '.ssh/config'),
    [...lines, 'Include more/* ~/.ssh/config absent', 'Match host other'].join('\r\n'),
  )
  writeFileSync(join(home, '.ssh/more/work'), 'Host work devbox\nHost "open')
  expect(await readSshNames(home)).toEqual(['devbox', 'gpu-1', 'ci', 'lab', 'work'])
  expect(await readSshNames(join(home, 'absent'))).toEqual([])
})

test('a host in settings is a text or a list, and a mistake is named', () => {
  const read = (hosts) => parseSettings(JSON.stringify({ hosts }))
  expect(
    read({ a: { SSH: '-p 22 me@a' }, b: { command: ['docker', 'exec', '-i', 'b'] } }).value.settings.hosts,
  ).toEqual({
    a: { ssh: ['-p', '22', 'me@a'] },
    b: { command: ['docker', 'exec', '-i', 'b'] },
  })
  for (const both of [{}, { ssh: 'a', command: 'b' }])
    expect(read({ a: both }).error).toContain('either “ssh” or “command”')
  expect(read({ a: { ssh: ' ' } }).error).toContain('must name a machine')
  for (const name of ['local', '../a', 'a:b']) expect(read({ [name]: { ssh: 'a' } }).error).toContain('a host’s name')
})
