import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { item, looseDriver, note, turn } from './recorded.ts'

const request = (method, params, id = 0) => ({ id, ...note(method, { itemId: 'c', ...params }) })
const command = (more?) => request('item/commandExecution/requestApproval', { command: '/bin/bash -lc ls', ...more })
const DECLINED = [{ id: 0, result: { decision: 'decline' } }]

describe('a Codex that does not answer', () => {
  test.for([
    [['initialize'], ['notice', 'failed']],
    [['thread/start'], ['notice', 'failed']],
    [[], []],
  ])('%j while it starts gives the events %j', async ([ignored, types]) => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => vi.useRealTimers())
    const codex = await looseDriver({ ignored })
    await codex.prompt('Go')
    vi.runAllTimers()
    expect(codex.events.map(({ type }) => type)).toEqual(types)
  })

  test('and then exits gives a steered message back, and says nothing more', async () => {
    const ask = async () => ({ verdict: 'deny', reason: 'No.' })
    const codex = await looseDriver({ ask, ignored: ['turn/steer', 'thread/inject_items'] })
    await codex.receive(turn('started'), command())
    const taken = vi.fn()
    void codex.driver.steer('Use port 4321').then(taken)
    codex.driver.dispose()
    await codex.receive()
    expect(taken).toHaveBeenCalledWith({ ok: false, error: expect.stringContaining('exited') })
    expect(codex.events).toEqual([{ type: 'turn-started' }])
  })
})

test('the models of every page are listed', async () => {
  const pages = {
    first: { data: [{ model: 'a' }], nextCursor: 'more' },
    more: { data: [{ model: 'b' }], nextCursor: null },
  }
  const answer = (method, params) => (method === 'model/list' ? pages[params.cursor ?? 'first'] : {})
  const { events, modelsInUse } = await looseDriver({ answer })
  expect(modelsInUse).toEqual(['usual'])
  expect(events.filter(({ type }) => type === 'models')).toMatchObject([{ models: [{ id: 'a' }, { id: 'b' }] }])
})

describe('turns', () => {
  test('each mode has its sandbox and network, and Codex asks the user before it leaves them', async () => {
    const codex = await looseDriver()
    for (const mode of ['plan', 'ask', 'edits', 'auto']) {
      codex.driver.setMode(mode)
      await codex.prompt('Go')
    }
    const turns = codex.sent('turn/start')
    expect(turns.map(({ sandboxPolicy }) => sandboxPolicy)).toEqual([
      { type: 'readOnly', networkAccess: false },
      { type: 'workspaceWrite', networkAccess: false },
      { type: 'workspaceWrite', networkAccess: false },
      { type: 'workspaceWrite', networkAccess: true },
    ])
    for (const settings of turns)
      expect(settings).toMatchObject({ approvalPolicy: 'on-request', approvalsReviewer: 'user' })
  })

  test.for([
    [{ default_permissions: 'mine' }, 'plan', { permissions: 'mine' }],
    [{ default_permissions: ':workspace' }, 'plan', { sandboxPolicy: { type: 'readOnly' } }],
    [{ default_permissions: ':danger-full-access' }, 'ask', { sandboxPolicy: { type: 'workspaceWrite' } }],
    [{ sandbox_mode: 'read-only' }, 'auto', { sandboxPolicy: { type: 'readOnly' } }],
    [{ sandbox_mode: 'workspace-write' }, 'auto', { sandboxPolicy: { networkAccess: false } }],
    [{ approval_policy: 'never' }, 'auto', { sandboxPolicy: { networkAccess: false } }],
    [
      { sandbox_workspace_write: { network_access: true, exclude_slash_tmp: true } },
      'auto',
      { sandboxPolicy: { networkAccess: true, excludeSlashTmp: true } },
    ],
  ])('with the settings %j, a turn in %s has %j', async ([config, mode, settings]) => {
    const codex = await looseDriver({ config, mode })
    await codex.prompt('Go')
    expect(codex.sent('turn/start')).toMatchObject([settings])
  })

  test('a Codex that does not list the hook gets no prompt', async () => {
    const codex = await looseDriver({ hooks: [] })
    await codex.prompt('Go')
    expect(codex.events.at(-1).failure.message).toContain('would not run the hook')
    expect([codex.sent('thread/start'), codex.sent('turn/start')]).toEqual([[], []])
  })

  test('a Codex that starts a command without the hook is ended', async () => {
    const codex = await looseDriver()
    const started = { type: 'commandExecution', id: 'c', command: 'ls', source: 'unifiedExecStartup' }
    await codex.receive(item('started', started))
    expect(codex.events).toContainEqual(expect.objectContaining({ type: 'failed', fatal: true }))
  })

  test('a turn that Codex refuses to start fails with its words', async () => {
    const codex = await looseDriver({ refused: { 'turn/start': 'Input is too long.' } })
    await codex.prompt('Go')
    expect(codex.events).toEqual([
      { type: 'failed', failure: { kind: 'other', message: expect.stringContaining('Input is too long.') } },
    ])
  })

  test('a turn that no prompt asked for is announced, and ends once', async () => {
    const codex = await looseDriver()
    await codex.receive(turn('started'), turn('completed', 'completed'), turn('completed', 'completed'))
    expect(codex.events).toEqual([
      { type: 'turn-started' },
      { type: 'reached', nativeId: 'main', at: 't' },
      { type: 'turn-ended', outcome: 'completed' },
    ])
  })

  test('an interrupt stops subagents, even one that starts after it', async () => {
    const codex = await looseDriver()
    await codex.receive(turn('started'), turn('started', undefined, 'early'))
    codex.driver.interrupt()
    await codex.receive(turn('started', undefined, 'late'))
    expect(codex.sent('turn/interrupt').map(({ threadId }) => threadId)).toEqual(['main', 'early', 'late'])
  })

  test('a command that a subagent leaves running takes its place among the tasks', async () => {
    const codex = await looseDriver()
    await codex.receive(
      turn('started', undefined, 'child'),
      item('started', { type: 'commandExecution', id: 'c', command: 'npm start' }, 'child'),
      turn('completed', 'completed', 'child'),
    )
    const { tasks } = codex.events.findLast(({ type }) => type === 'live').facts
    expect(tasks).toEqual([{ id: 'c', kind: 'command', title: 'npm start' }])
  })

  test('a repeated report of usage is counted once', async () => {
    const tokens = { totalTokens: 12, inputTokens: 10, cachedInputTokens: 4, outputTokens: 2 }
    const report = note('thread/tokenUsage/updated', { tokenUsage: { total: tokens, last: tokens } })
    const codex = await looseDriver()
    await codex.receive(turn('started'), report, report)
    expect(codex.events.slice(1)).toEqual([
      { type: 'usage', usage: { inputTokens: 6, cachedTokens: 4, outputTokens: 2, costUsd: 0 } },
    ])
  })
})

describe('requests', () => {
  test.each([
    [{ additionalPermissions: { network: { enabled: true } } }, '{"network":{"enabled":true}}'],
    [{ networkApprovalContext: { host: 'example.com' } }, 'connect to example.com'],
  ])('a command that also wants %j is put to the user, with what it wants', async (more, words) => {
    const codex = await looseDriver()
    await codex.receive(command(more))
    expect(codex.asked).toMatchObject([
      { subject: { kind: 'command', command: 'ls' }, insisted: true, description: expect.stringContaining(words) },
    ])
    expect(codex.replies()).toEqual([{ id: 0, result: { decision: 'accept' } }])
  })

  test('permissions are granted for one turn only', async () => {
    const permissions = { network: { enabled: true } }
    const codex = await looseDriver()
    await codex.receive(request('item/permissions/requestApproval', { permissions }))
    expect(codex.asked).toMatchObject([{ subject: { kind: 'tool', input: permissions }, insisted: true }])
    expect(codex.replies()).toEqual([{ id: 0, result: { permissions, scope: 'turn' } }])
  })

  test('a patch that cannot be read whole is refused, and both sides are told', async () => {
    const changes = [{ path: '/project/a', kind: { type: 'add' }, diff: 'a' }, { path: 7 }]
    const codex = await looseDriver()
    await codex.receive(
      item('started', { type: 'fileChange', id: 'c', changes }),
      request('item/fileChange/requestApproval'),
    )
    expect([codex.asked, codex.replies()]).toEqual([[], DECLINED])
    const [{ text }] = codex.events
    expect(text).toContain('did not say what it wants to change')
    expect(codex.sent('thread/inject_items')[0].items[0].content[0].text).toBe(text)
  })

  test('a denial stands, with a warning, when its reason cannot be passed on', async () => {
    const ask = async () => ({ verdict: 'deny', reason: 'No.' })
    const codex = await looseDriver({ ask, refused: { 'thread/inject_items': 'Unknown method' } })
    await codex.receive(command())
    expect(codex.replies()).toEqual(DECLINED)
    expect(codex.events).toMatchObject([{ type: 'notice', text: expect.stringContaining('could not be told') }])
  })

  test("an MCP server's form that cannot be read is declined, and an unknown request gets an error", async () => {
    const codex = await looseDriver()
    await codex.receive(request('mcpServer/elicitation/request', { serverName: 'shop', mode: 'form' }))
    await codex.receive(request('item/tool/call', {}, 1))
    expect(codex.replies()).toEqual([
      { id: 0, result: { action: 'decline', content: null } },
      { id: 1, error: { code: -32601, message: expect.stringContaining('item/tool/call') } },
    ])
  })

  test.each([
    ['resolved', (codex) => codex.receive(note('serverRequest/resolved', { requestId: 0 }))],
    ['overtaken by an exit', (codex) => codex.driver.dispose()],
  ])('a request that is %s is withdrawn and never answered', async (_name, end) => {
    const { promise, resolve } = Promise.withResolvers()
    let withdrawal = new AbortController().signal
    const codex = await looseDriver({
      ask(_request, withdrawn) {
        withdrawal = withdrawn
        return promise
      },
    })
    await codex.receive(command())
    await end(codex)
    resolve({ verdict: 'allow' })
    await codex.receive()
    expect([withdrawal.aborted, codex.replies()]).toEqual([true, []])
  })
})
