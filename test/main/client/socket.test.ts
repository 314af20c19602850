import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { fail, ok } from '#core/result.ts'
import { connectOrStart } from '#main/client/detached.ts'
import { connectBySocket } from '#main/client/socket.ts'
import { listenForClients } from '#main/host/api/socket.ts'
import { lockDataFolder } from '#main/host/store/lock.ts'
import { openJsonRpc } from '#main/system/json-rpc.ts'
import { VERSION } from '#main/system/version.ts'
import { serveContract } from '../../support/contract.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner, until } from '../../support/services.ts'

const addressIn = (data) => JSON.parse(readFileSync(join(data, 'host.json'), 'utf8'))
const connectTo = (data, more) => connectBySocket(data, { kind: 'subcommand', ...more })
const reach = (data, signal = new AbortController().signal) => connectOrStart({ data }, {}, { signal, onWait() {} })

async function serve(data, call = async () => ok('hello')) {
  const api = { connect: vi.fn(() => ok({ call, close() {} })) }
  const { close } = await listenForClients(data, api)
  onTestFinished(close)
  return { api, close }
}

/** A client that speaks the protocol by itself. */
function rawClient(data) {
  const { address, token } = addressIn(data)
  const socket = connect(address)
  const rpc = openJsonRpc(socket)
  rpc.listen()
  onTestFinished(() => socket.destroy())
  const greet = (more) =>
    rpc.sendRequest('greeting', { version: VERSION, token, kind: 'app', pid: process.pid, ...more })
  return { socket, rpc, greet, token }
}

const load = (path) => `await import('${import.meta.resolve(`#main/${path}`)}')`

async function inOtherProcess(data, script) {
  const args = ['--input-type=module', '-e', `${script}\nconsole.log('ready')`, data]
  const child = spawn(process.execPath, args, { env: { HOME: data, ELECTRON_RUN_AS_NODE: '1' } })
  onTestFinished(() => child.kill('SIGKILL'))
  await once(child.stdout, 'data')
  return child
}

const OTHER_HOST = `
  const { lockDataFolder } = ${load('host/store/lock.ts')}
  const { listenForClients } = ${load('host/api/socket.ts')}
  globalThis.lock = lockDataFolder(process.argv[1])
  const endpoint = { call: async () => ({ ok: true, value: 'other' }), close() {} }
  await listenForClients(process.argv[1], { connect: () => ({ ok: true, value: endpoint }) })`

test('a host answers until it is killed, and then its lock and its socket are taken over', async () => {
  const data = scratchFolder()
  const child = await inOtherProcess(data, OTHER_HOST)
  const { value: client } = await reach(data)
  expect(await client.call('activity', {})).toEqual(ok('other'))

  child.kill('SIGKILL')
  await Promise.all([once(child, 'exit'), client.closed])
  expect((await client.call('activity', {})).code).toBe('disconnected')
  expect((await connectTo(data)).code).toBe('disconnected')
  onTestFinished(lockDataFolder(data).value.release)
  await serve(data)
  expect(await (await connectTo(data)).value.call('activity', {})).toEqual(ok('hello'))
})

test('a command waits for a host that does not take clients yet, unless it is stopped', async () => {
  const data = scratchFolder()
  onTestFinished(lockDataFolder(data).value.release)
  const stop = new AbortController()
  const [patient, impatient] = [reach(data), reach(data, stop.signal)]
  stop.abort()
  expect((await impatient).code).toBe('cancelled')
  const { api } = await serve(data)
  api.connect.mockReturnValueOnce(fail('Closing.', 'disconnected'))
  expect(await (await patient).value.call('activity', {})).toEqual(ok('hello'))
  expect(api.connect).toHaveBeenCalledTimes(2)
})

test('a command can stop waiting for a host that is suspended', async () => {
  const data = scratchFolder()
  const child = await inOtherProcess(data, OTHER_HOST)
  child.kill('SIGSTOP')
  expect((await reach(data, AbortSignal.timeout(100))).code).toBe('cancelled')
})

test.each([
  ['subcommand', true],
  ['app', false],
])('when a %s goes away, its calls are withdrawn: %s', async (kind, expected) => {
  const data = scratchFolder()
  const signals = []
  const { api } = await serve(data)
  const close = vi.fn()
  api.connect.mockReturnValue(ok({ call: (_, __, signal) => new Promise(() => signals.push(signal)), close }))
  const { value: client } = await connectTo(data, { kind })
  const calling = client.call('activity', {})
  await until(() => signals).toHaveLength(1)
  client.close()
  expect((await calling).code).toBe('disconnected')
  await until(() => close).toHaveBeenCalled()
  expect(signals[0].aborted).toBe(expected)
})

test('nothing reaches the host before a greeting with the right token and version', async () => {
  const data = scratchFolder()
  const { api } = await serve(data)
  expect(statSync(join(data, 'host.json')).mode & 0o077).toBe(0)
  const { rpc, greet, token } = rawClient(data)
  await expect(rpc.sendRequest('listSessions', {})).rejects.toMatchObject({ data: 'invalid' })
  for (const wrong of ['', 'é'.repeat(token.length), 'x'.repeat(token.length)]) {
    await expect(greet({ token: wrong })).rejects.toMatchObject({ data: 'forbidden' })
  }
  await expect(greet({ version: '9.0.0', more: 1 })).rejects.toMatchObject({ data: 'other-version' })
  expect(api.connect).not.toHaveBeenCalled()
})

test('the host opens the keychain through its client', async () => {
  const data = scratchFolder()
  const { api } = await serve(data)
  const keychain = { encrypt: async (text) => `sealed ${text}`, decrypt: () => Promise.reject(new Error('Locked')) }
  await connectTo(data, { kind: 'app', keychain })
  const [[peer]] = api.connect.mock.calls
  expect(await peer.keychain.encrypt('key')).toBe('sealed key')
  await expect(peer.keychain.decrypt('sealed key')).rejects.toThrow('Locked')
})

test('a client that stops reading holds up no other, and is owed no more than the socket holds', async () => {
  const services = await startOwner({})
  const client = await (await serveContract(services, 'over the socket'))()
  const { id: session } = services.sessions.adopt({ id: 's', agent: 'claude_local', folder: services.folder }).view()
  const { socket, rpc, greet } = rawClient(services.paths.data)
  const heard = []
  rpc.onNotification('session', ({ payload }) => heard.push(payload.title))
  await greet()
  await rpc.sendRequest('subscribe', { topics: ['sessions'] })
  await client.must('subscribe', { topics: ['sessions'] })
  socket.pause()

  // A long name makes each event large, so that a few fill the socket.
  services.sessions.get(session).value.update({ model: 'm'.repeat(100_000) })
  for (let n = 1; n <= 100; n++) await client.must('renameSession', { session, title: `Title ${n}` })
  await until(() => client.heard('session').at(-1).title).toBe('Title 100')
  socket.resume()
  await until(() => heard.at(-1)).toBe('Title 100')
  expect(heard.length).toBeLessThan(30)
})

test('a data folder whose path is too long for a socket gets a private one elsewhere', async () => {
  const data = join(scratchFolder(), 'é'.repeat(60))
  mkdirSync(data)
  const { close } = await serve(data)
  const elsewhere = dirname(addressIn(data).address)
  expect(statSync(elsewhere).mode & 0o077).toBe(0)
  expect(await (await connectTo(data)).value.call('activity', {})).toEqual(ok('hello'))
  await close()
  expect(existsSync(elsewhere)).toBe(false)
})

test('a host that cannot publish its address stops listening', async () => {
  const data = scratchFolder()
  mkdirSync(join(data, 'host.json'))
  await expect(listenForClients(data, {})).rejects.toThrow()
  expect(existsSync(join(data, 'host.sock'))).toBe(false)
})

test('a data folder that cannot be made is a sentence', async () => {
  const file = join(scratchFolder(), 'file')
  writeFileSync(file, '')
  expect((await reach(join(file, 'data'))).error).toMatch(/cannot be used/)
})

test('a second Ctrl-C does not cut a command’s ending short', async () => {
  const child = await inOtherProcess(
    scratchFolder(),
    `const { interruption } = ${load('cli/interrupt.ts')}
     interruption().onabort = () => console.log('stopping')
     process.stdin.resume()`,
  )
  child.kill('SIGINT')
  await once(child.stdout, 'data')
  child.kill('SIGINT')
  child.stdin.end()
  expect(await once(child, 'exit')).toEqual([0, null])
})
