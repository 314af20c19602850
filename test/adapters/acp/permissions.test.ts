import { describe, expect, test } from 'vitest'
import { denialByUser } from '#core/policy/request.ts'
import { busyAgent, command, OPTIONS, text } from './fake-agent.ts'
import { DENY, FOLDER, outline, stepsIn, unanswered } from './harness.ts'

const denying = (reason) => ({ answer: () => ({ verdict: 'deny', reason }) })
const instructing = { answer: () => denialByUser('use a database') }
const INSTRUCTION = 'The user denied this and said: use a database'
const only = (...kinds) => OPTIONS.filter(({ kind }) => kinds.includes(kind))

describe('an answer', () => {
  test('is never a lasting one', async () => {
    const allowing = await busyAgent()
    expect(await allowing.requestPermission(command('a'))).toBe('yes')
    expect(await allowing.requestPermission(command('b'), only('allow_always', 'reject_once'))).toBe('no')
    expect(allowing.events('notice')).toMatchObject([{ text: expect.stringContaining('just once') }])

    const refusing = await busyAgent({ answer: () => DENY })
    expect(await refusing.requestPermission(command('a'))).toBe('no')
    expect(await refusing.requestPermission(command('b'), only('allow_once', 'reject_always'))).toBe('cancelled')
  })

  test.for([
    ['a stop', (agent) => agent.driver.interrupt()],
    ['the end of the turn', (agent) => agent.turn.end()],
    ['the end of the step', (agent) => agent.update('tool_call_update', { toolCallId: 'a', status: 'failed' })],
    ['the agent', (agent) => agent.print({ method: '$/cancel_request', params: { requestId: 'ask-0' } })],
  ])('is “cancelled” when %s withdraws the request', async ([, withdraw]) => {
    const agent = await busyAgent({ answer: unanswered })
    const chosen = agent.requestPermission(command('a'))
    await agent.until(() => agent.asked[0])
    withdraw(agent)
    expect(await chosen).toBe('cancelled')
  })

  test('is “cancelled” when the check itself fails', async () => {
    const agent = await busyAgent({ answer: () => Promise.reject(new Error('Disk full.')) })
    expect(await agent.requestPermission(command('a'))).toBe('cancelled')
    expect(agent.events('notice')[0].text).toContain('Disk full.')
  })
})

describe('the reason for a denial', () => {
  test('follows as a prompt, inside the same turn', async () => {
    const agent = await busyAgent(instructing)
    await agent.requestPermission(command('touch a'))
    agent.update('tool_call_update', { toolCallId: 'touch a', status: 'failed', content: [text('Rejected')] })
    agent.say('Skipped.')
    agent.turn.end('end_turn', { inputTokens: 10 })
    const followUp = await agent.prompted()
    expect(followUp.text).toContain(`touch a\n${INSTRUCTION}`)
    expect(agent.endings()).toEqual([])

    agent.say('A database, then.')
    followUp.end('end_turn', { inputTokens: 5 })
    expect(outline(agent.items())).toEqual([
      'user: Go',
      'command denied: touch a',
      'assistant: Skipped.\n\nA database, then.',
      'turn completed',
    ])
    expect(stepsIn(agent.items())[0].observation.kind).toBe('UserRejectObservation')
    expect(agent.events('usage')).toMatchObject([{ usage: { inputTokens: 15 } }])
    expect(agent.endings()).toHaveLength(1)
  })

  test('stops following when the agent keeps trying what the policy refuses', async () => {
    const agent = await busyAgent(denying('Plan mode is read-only.'))
    let { turn } = agent
    for (let tries = 1; ; tries++) {
      await agent.requestPermission(command(`touch ${tries}`))
      turn.end()
      if (agent.endings().length > 0) break
      turn = await agent.prompted()
    }
    expect(agent.asked).toHaveLength(4)
    expect(outline(agent.items()).filter((line) => line.startsWith('turn'))).toEqual(['turn completed'])
  })

  test('does not follow a stop', async () => {
    const agent = await busyAgent(instructing)
    await agent.requestPermission(command('touch a'))
    agent.driver.interrupt()
    await agent.next('session/cancel')
    agent.turn.end()
    expect(await agent.ended).toMatchObject({ outcome: 'interrupted' })
    void agent.prompt('Next')
    const next = await agent.prompted()
    next.end()
    expect([next.text, agent.endings().length]).toEqual(['Next', 2])
  })
})

describe('what the policy is asked', () => {
  async function requestOf(toolCall, announced) {
    const agent = await busyAgent()
    if (announced) agent.update('tool_call', { toolCallId: 'a', ...announced })
    await agent.requestPermission({ toolCallId: 'a', ...toolCall })
    return agent.asked[0]
  }
  const at = (...paths) => paths.map((path) => ({ path }))

  test('is merged with the call that was announced', async () => {
    const request = await requestOf({ kind: 'other' }, { kind: 'execute', rawInput: { command: 'make', cwd: 'lib' } })
    expect(request.subject).toEqual({ kind: 'command', command: 'make', cwd: `${FOLDER}/lib` })
  })

  test.for([
    [{ kind: 'execute', rawInput: { command: ['sh', '-c', "echo 'a b'"] } }, { command: `sh -c 'echo '\\''a b'\\'''` }],
    [{ kind: 'execute', rawInput: { command: 'git', args: ['push', '-f'] } }, { command: 'git push -f' }],
    [
      { kind: 'read', locations: at('/a', '/b') },
      { kind: 'read', paths: ['/a', '/b'] },
    ],
    [
      { kind: 'search', rawInput: { pattern: 'x', path: '/etc' } },
      { kind: 'read', paths: ['/etc'] },
    ],
    [
      { kind: 'fetch', rawInput: { url: 'https://example.com' } },
      { kind: 'web', target: 'https://example.com' },
    ],
    [{ kind: 'delete', locations: at('/a') }, { changes: [{ path: '/a', change: 'delete' }] }],
    [{ kind: 'move', locations: at('/a', '/b') }, { changes: [{ path: '/a', moved_to: '/b' }] }],
    [
      { kind: 'edit', locations: at('/a', '/b'), content: [{ type: 'diff', path: '/a', newText: 'x' }] },
      { changes: [{ path: '/a' }, { path: '/b' }] },
    ],
    [
      { kind: 'switch_mode', rawInput: { plan: '# Plan' } },
      { kind: 'plan', plan: '# Plan' },
    ],
  ])('for %j', async ([toolCall, subject]) => {
    expect((await requestOf(toolCall)).subject).toMatchObject(subject)
  })

  test.for([
    { kind: 'read', title: 'Read some files' },
    { kind: 'search', title: 'Search' },
    { kind: 'edit', title: 'Edit' },
    { kind: 'think', title: 'task', rawInput: { prompt: 'Do it all' } },
    { kind: 'other', title: 'demo_tool', rawInput: { todos: [] } },
  ])('is an unknown tool when its reach is not given: %j', async (toolCall) => {
    expect((await requestOf(toolCall)).subject.kind).toBe('tool')
  })

  const MOVE = { filePath: '/old', type: 'move', movePath: '/new' }
  const diffOf = (path, newText) => ({ type: 'diff', path, oldText: 'one\n', newText })

  test('names the files that a patch of opencode’s deletes or moves', async () => {
    const { subject } = await requestOf({
      kind: 'edit',
      locations: at('/gone', '/old', '/new'),
      rawInput: { files: [{ filePath: '/gone', type: 'delete' }, MOVE] },
      content: [diffOf('/gone', ''), diffOf('/new', 'two\n')],
    })
    expect(subject.changes).toEqual([
      { path: '/gone', change: 'delete', old_text: 'one\n' },
      { path: '/old', change: 'update', moved_to: '/new', old_text: 'one\n', new_text: 'two\n' },
    ])
  })

  test.for([
    { kind: 'edit', rawInput: { diff: '@@', files: [MOVE] }, content: [diffOf('/new', 'two\n')] },
    { kind: 'move', rawInput: { diff: '@@', path: '/old', destination: '/new' } },
  ])('keeps where a file moves to when a unified diff comes with it: $kind', async (toolCall) => {
    const { subject } = await requestOf(toolCall)
    expect(subject.changes).toEqual([{ path: '/old', change: 'update', moved_to: '/new', diff: '@@' }])
  })

  test('goes to the user when a title stands in for the command', async () => {
    expect(await requestOf({ kind: 'execute', title: 'echo the greeting' })).toMatchObject({ insisted: true })
  })
})
