import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, statSync, utimesSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listenForRelay } from '#main/host/processes/relay-listener.ts'
import { CHANNELS, greeting } from '#main/host/processes/relay-protocol.ts'
import { createSocketAddress, removeStaleAddresses } from '#main/system/socket-address.ts'
import { scratchFolder, writeScript } from './harness.ts'

test('the socket is private, takes only connections with the token, and goes when closed', async () => {
  const { address, token, connected, close } = await listenForRelay()
  onTestFinished(close)
  expect(statSync(dirname(address)).mode & 0o777).toBe(0o700)

  const stranger = connect(address).resume()
  stranger.write(greeting('0'.repeat(token.length), 'control'))
  await once(stranger, 'close')

  for (const channel of CHANNELS.toReversed()) connect(address).end(greeting(token, channel) + channel)
  const channels = await connected
  await close()
  for (const channel of CHANNELS) expect((await channels[channel].toArray()).join('')).toBe(channel)
  expect(existsSync(dirname(address))).toBe(false)
})

test('Windows gets a fresh named pipe each time', async () => {
  const address = await createSocketAddress('win32')
  expect(address).toMatch(/^\\\\\.\\pipe\\signalbox-relay-[\w-]+$/)
  expect(await createSocketAddress('win32')).not.toBe(address)
})

test('old socket folders are cleared away, and nothing else is', async () => {
  const parent = scratchFolder()
  for (const file of ['signalbox-relay-old/socket', 'signalbox-relay-notes/notes.txt', 'other/socket']) {
    utimesSync(dirname(writeScript(join(parent, file), '')), 0, 0)
  }
  writeScript(join(parent, 'signalbox-relay-new/socket'), '')
  const inUse = join(parent, 'signalbox-relay-in-use')
  mkdirSync(inUse)
  const server = createServer((socket) => socket.destroy()).listen(join(inUse, 'socket'))
  onTestFinished(() => void server.close())
  utimesSync(inUse, 0, 0)
  await removeStaleAddresses(parent)
  expect(readdirSync(parent).sort()).toEqual([
    'other',
    'signalbox-relay-in-use',
    'signalbox-relay-new',
    'signalbox-relay-notes',
  ])
})
