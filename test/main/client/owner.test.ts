import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ok } from '#core/result.ts'
import { CLOSING, reachOwner } from '#main/client/reach.ts'
import { askOwner, serveOwner } from '#main/client/socket.ts'
import { lockDataFolder } from '#main/host/store/lock.ts'
import { scratchFolder } from '../../support/scratch.ts'

const REQUEST = { type: 'open' }
const cardIn = (data) => JSON.parse(readFileSync(join(data, 'owner.json'), 'utf8'))

async function serve(data, handle) {
  const stop = await serveOwner(data, handle)
  onTestFinished(stop)
  return stop
}

const load = (path) => `await import('${import.meta.resolve(`#main/${path}`)}')`

async function inOtherProcess(data, script) {
  const args = ['--input-type=module', '-e', `${script}\nconsole.log('ready')`, data]
  const child = spawn(process.execPath, args, { env: { HOME: data, ELECTRON_RUN_AS_NODE: '1' } })
  onTestFinished(() => child.kill('SIGKILL'))
  await once(child.stdout, 'data')
  return child
}

const OTHER_OWNER = `
  const { lockDataFolder } = ${load('owner/lock.ts')}
  const { serveOwner } = ${load('owner/socket.ts')}
  globalThis.lock = lockDataFolder(process.argv[1])
  await serveOwner(process.argv[1], async () => ({ ok: true, value: 'hello' }))`

const reach = (data, more) =>
  reachOwner(data, REQUEST, { signal: new AbortController().signal, onWait: () => {}, ...more })

test('an owner answers until it is killed, and then its lock and its socket are taken over', async () => {
  const data = scratchFolder()
  const child = await inOtherProcess(data, OTHER_OWNER)
  expect(await reach(data)).toEqual(ok({ by: 'owner', answer: 'hello' }))

  child.kill('SIGKILL')
  await once(child, 'exit')
  expect(await askOwner(data, REQUEST)).toBeUndefined()
  const reached = await reach(data)
  expect(reached.value.by).toBe('this-process')
  await serve(data, async () => ok('new'))
  expect(await askOwner(data, REQUEST)).toEqual(ok('new'))
  reached.value.release()
})

test.each([
  ['does not listen', undefined],
  ['is closing', async () => ok(CLOSING)],
])('a command waits for an owner that %s', async (_, handle) => {
  const data = scratchFolder()
  const lock = lockDataFolder(data).value
  if (handle) await serve(data, handle)
  const onWait = vi.fn(lock.release)
  const reached = await reach(data, { onWait })
  expect(reached.value.by).toBe('this-process')
  expect(onWait).toHaveBeenCalledOnce()
  reached.value.release()
})

test('a command that is stopped withdraws its request', async () => {
  const data = scratchFolder()
  onTestFinished(lockDataFolder(data).value.release)
  const stop = new AbortController()
  const abandoned = []
  await serve(data, async (_, signal) => {
    abandoned.push(signal)
    stop.abort()
    await once(signal, 'abort')
    return ok()
  })
  expect(await reach(data, { signal: stop.signal })).toMatchObject({
    ok: false,
    error: expect.stringMatching(/^Stopped/),
  })
  await expect.poll(() => abandoned[0].aborted).toBe(true)
})

test('a wrong token or an unknown request never reaches the handler', async () => {
  const data = scratchFolder()
  const handle = vi.fn()
  await serve(data, handle)
  expect(statSync(join(data, 'owner.json')).mode & 0o077).toBe(0)
  expect((await askOwner(data, { type: 'import', paths: ['relative'] })).error).toMatch(/another version/)

  const card = cardIn(data)
  for (const token of ['', 'é'.repeat(card.token.length), 'x'.repeat(card.token.length)]) {
    writeFileSync(join(data, 'owner.json'), JSON.stringify({ ...card, token }))
    expect((await askOwner(data, REQUEST)).error).toMatch(/did not come from this user/)
  }
  expect(handle).not.toHaveBeenCalled()
})

test('a data folder whose path is too long for a socket gets a private one elsewhere', async () => {
  const data = join(scratchFolder(), 'é'.repeat(60))
  mkdirSync(data)
  const stop = await serve(data, async () => ok('far'))
  const elsewhere = dirname(cardIn(data).address)
  expect(statSync(elsewhere).mode & 0o077).toBe(0)
  expect(await askOwner(data, REQUEST)).toEqual(ok('far'))
  await stop()
  expect(existsSync(elsewhere)).toBe(false)
})

test('an owner that cannot publish its address stops listening', async () => {
  const data = scratchFolder()
  mkdirSync(join(data, 'owner.json'))
  await expect(serveOwner(data, async () => ok())).rejects.toThrow()
  expect(existsSync(join(data, 'owner.sock'))).toBe(false)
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
