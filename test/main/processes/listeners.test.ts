import { once } from 'node:events'
import { createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { listListeners } from '#main/host/processes/listeners.ts'

test('every listener is listed, although the system’s table takes several reads', async () => {
  const servers = Array.from({ length: 100 }, () => createServer().listen(0, '127.0.0.1'))
  onTestFinished(() => {
    for (const server of servers) server.close()
  })
  await Promise.all(servers.map((server) => once(server, 'listening')))
  const ports = servers.map((server) => server.address().port)
  // A table that is read while other programs' sockets close can leave a row out.
  await expect.poll(async () => (await listListeners()).map(({ port }) => port)).toEqual(expect.arrayContaining(ports))
})
