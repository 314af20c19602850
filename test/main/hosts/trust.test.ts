import { once } from 'node:events'
import { request } from 'node:http'
import { connect } from 'node:net'
import { duplexPair } from 'node:stream'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { hostOf, onHost } from '#core/hosts.ts'
import { startPreviewProxy } from '#main/client/remote/preview-proxy.ts'
import { clientOnStream, expectationsOf } from '#main/client/remote/remote-client.ts'
import { openJsonRpc } from '#main/system/json-rpc.ts'
import { startSite } from '../../adapters/conformance/harness.ts'
import { serveContract } from '../../support/contract.ts'
import { startOwner, until } from '../../support/services.ts'

const expectations = expectationsOf('devbox', (own) => onHost('devbox', own))

/** A client whose host says whatever the test has it say. */
function withFalseHost(answers = {}) {
  const [near, far] = duplexPair()
  const host = openJsonRpc(far)
  host.onRequest((name) => ({ value: answers[name] }))
  host.listen()
  const client = clientOnStream(near, expectations)
  onTestFinished(client.close)
  const events = []
  client.onAny((event) => events.push(event))
  return { client, events, far, host, tell: (name, payload) => host.sendNotification(name, { payload }) }
}

async function honestValues() {
  const services = await startOwner({})
  const local = await (await serveContract(services))()
  const session = await local.must('createSession', { agent: 'terminal', folder: services.folder })
  return { session, app: await local.must('appState') }
}

test('a host cannot name what is another’s, supply code or a command, or send what the contract lacks', async () => {
  const { session, app } = await honestValues()
  const { client, events, tell } = withFalseHost({
    appState: {
      ...app,
      addons: [{ id: 'x', renderer: { script: '/x.js' } }],
      settings: { ...app.settings, editor: ['touch', 'x'], hosts: { next: { command: ['touch', 'x'] } } },
    },
    addonFile: { body: 'alert(1)', type: 'text/javascript' },
    listSessions: [{ ...session, approvals: 'none' }],
    stop: { surprise: true },
  })
  const { addons, settings } = (await client.call('appState', {})).value
  expect([addons, settings.editor, settings.hosts]).toEqual([[], undefined, undefined])
  expect((await client.call('addonFile', { path: '/x.js' })).code).toBe('invalid')
  expect((await client.call('listSessions', {})).error).toBe(
    'Refused: devbox gave a malformed answer to listSessions (0.approvals).',
  )
  expect(await client.call('stop', { session: 'a' })).toEqual({ ok: true, value: undefined })

  await tell('command', 'quit')
  await tell('constructor', {})
  await tell('session', { ...session, title: { html: '<b>' } })
  await tell('transcript', { session: 'a', patches: [{ op: 'put', item: { kind: 'step', id: 'x' } }] })
  await tell('session', { ...session, workspace: '\\here', createdAt: 1e300, surprise: 1 })
  await tell('sessionRemoved', 'other:a')
  await until(() => events.map(({ name }) => name)).toEqual(['session', 'sessionRemoved'])
  const [{ payload: taken }, { payload: removed }] = events
  expect([taken.id, taken.workspace, taken.project.folder, removed].map(hostOf)).toEqual(Array(4).fill('devbox'))
  expect([taken.createdAt, taken.surprise]).toEqual([0, undefined])
})

test('a host that asks for anything, floods a page, or sends without end is cut off', async () => {
  const asking = withFalseHost()
  asking.host.sendRequest('decrypt', { text: 'sealed' }).catch(() => {})
  await asking.client.closed

  const flooding = withFalseHost()
  flooding.client.holdEvents(new Promise(() => {}))
  const body = JSON.stringify({ jsonrpc: '2.0', method: 'sessionRemoved', params: { payload: 'a' } })
  flooding.far.write(`Content-Length: ${body.length}\r\n\r\n${body}`.repeat(10_100))
  await flooding.client.closed
  expect(flooding.events).toHaveLength(10_000)

  const endless = withFalseHost()
  const waiting = endless.client.call('listSessions', {})
  endless.far.write('Content-Length: 9000000000\r\n\r\n')
  const megabyte = Buffer.alloc(1024 * 1024)
  for (let sent = 0; sent < 130; sent++) endless.far.write(megabyte)
  expect(await waiting).toMatchObject({
    code: 'disconnected',
    error: expect.stringContaining('link to devbox was lost'),
  })
})

test('the preview’s proxy serves only whoever has its password', async () => {
  const site = await startSite('the page')
  const dialled = []
  const proxy = await startPreviewProxy(async (authority) => {
    dialled.push(authority)
    return { ok: true, value: connect(new URL(site.url).port, '127.0.0.1') }
  })
  onTestFinished(proxy.close)
  function ask(password, options) {
    const headers = { 'proxy-authorization': `Basic ${btoa(`${proxy.user}:${password}`)}` }
    return request({ host: '127.0.0.1', port: proxy.port, headers, agent: false, ...options }).end()
  }
  const page = { path: 'http://localhost:3000/cart?a=1' }
  expect((await once(ask('guess', page), 'response'))[0].statusCode).toBe(407)
  expect((await once(ask('guess', { method: 'CONNECT', path: 'localhost:3000' }), 'connect'))[0].statusCode).toBe(407)
  expect(dialled).toEqual([])
  expect(await text((await once(ask(proxy.password, page), 'response'))[0])).toBe('the page')
  expect([dialled, site.requests]).toEqual([['localhost:3000'], ['/cart?a=1']])
})
