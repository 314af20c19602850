import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { restingState, statusOf, transition } from '#core/session/machine.ts'

const submitted = (id) => ({ type: 'submitted', prompt: { id, text: id } })
const asked = (id) => ({ type: 'asked', approval: { id, tool: 'Bash', subject: { kind: 'command', command: 'make' } } })
const spawned = { type: 'spawned' }
const stop = { type: 'stop-requested' }
const completed = { type: 'turn-ended', outcome: 'completed' }
const interrupted = { type: 'turn-ended', outcome: 'interrupted' }
const failure = { kind: 'other', message: 'It broke.' }
const working = [submitted('a'), spawned]

function play(events, state = restingState([], null)) {
  const done = []
  for (const event of events) {
    const next = transition(state, event)
    state = next.state
    done.push(
      ...next.effects.map(({ type, prompt, id, reason }) => [type, prompt?.id ?? id ?? reason].join(' ').trim()),
    )
  }
  return { state, done, status: statusOf(state), queue: state.queue.map(({ id }) => id) }
}

test('messages go one a turn, in order, to one process', () => {
  const { done, status } = play([submitted('a'), submitted('b'), spawned, submitted('c'), completed, completed])
  expect(done).toEqual(['spawn', 'send a', 'send b', 'send c'])
  expect(status).toBe('working')
})

test('a prompt survives an agent that cannot start, and is not retried by itself', () => {
  expect(play([submitted('a'), { type: 'exited', failure }])).toMatchObject({
    done: ['spawn'],
    queue: ['a'],
    status: 'failed',
  })
})

test('a queue that was stored waits for the user', () => {
  const stored = restingState([{ id: 'old', text: 'old' }], null)
  expect(statusOf(stored)).toBe('idle')
  expect(play([{ type: 'woken' }, spawned], stored).done).toEqual(['spawn', 'send old'])
})

test('Stop holds the queue, also past what is typed next', () => {
  expect(play([...working, submitted('b'), stop, interrupted])).toMatchObject({ queue: ['b'], status: 'idle' })
  const { done } = play([...working, submitted('b'), stop, submitted('c'), interrupted, completed])
  expect(done).toEqual(['spawn', 'send a', 'interrupt', 'send c'])
  expect(play([submitted('wrong'), stop, { type: 'exited' }, submitted('right'), spawned, completed]).queue).toEqual([
    'wrong',
  ])
})

test('only a failure that cut a prompt short asks for it to be sent again', () => {
  const died = { type: 'exited', failure }
  const unanswered = (...events) => play([...working, ...events]).state.failure.unanswered
  expect([
    unanswered(died),
    unanswered(completed, died),
    unanswered(completed, { type: 'turn-started' }, died),
  ]).toEqual([true, false, false])
})

test('a second Stop ends the process', () => {
  expect(play([...working, stop, stop])).toMatchObject({
    done: ['spawn', 'send a', 'interrupt', 'close stopped'],
    status: 'stopping',
  })
})

test('a prompt that meets an idle exit starts a new process', () => {
  const { done } = play([
    ...working,
    completed,
    { type: 'timed-out', reason: 'idle' },
    submitted('b'),
    { type: 'exited' },
    spawned,
  ])
  expect(done).toEqual(['spawn', 'send a', 'close idle', 'spawn', 'send b'])
})

test.each([
  stop,
  completed,
  interrupted,
  { type: 'failed', failure },
  { type: 'exited' },
  { type: 'close-requested', reason: 'quit' },
])('an open approval expires on $type', (event) => {
  const { done, state } = play([...working, asked('q'), event])
  expect(done).toContain('expire q')
  expect(state.approvals).toEqual([])
})

test('a request that arrives while stopping is never shown', () => {
  expect(play([...working, stop, asked('late')])).toMatchObject({
    status: 'stopping',
    done: expect.arrayContaining(['expire late']),
  })
})

test('a background subagent’s request outlives the turn', () => {
  expect(play([...working, { type: 'background', count: 1 }, asked('q'), completed]).status).toBe('waiting')
})

test('a signed-out agent is restarted for the next try', () => {
  expect(play([...working, { type: 'failed', failure: { kind: 'signed-out', message: '' } }]).done).toContain(
    'close idle',
  )
})

test('whatever happens, each prompt is sent once or still queued, and nothing waits without a process', async () => {
  const others = [
    spawned,
    stop,
    completed,
    interrupted,
    { type: 'woken' },
    { type: 'exited' },
    { type: 'exited', failure },
    { type: 'failed', failure },
    { type: 'turn-started' },
    { type: 'timed-out', reason: 'idle' },
  ]
  await fc.assert(
    fc.property(fc.array(fc.constantFrom('submit', 'ask', ...others), { maxLength: 40 }), (steps) => {
      const events = steps.map((step, n) =>
        step === 'submit' ? submitted(`p${n}`) : step === 'ask' ? asked(`q${n}`) : step,
      )
      const { state, done, queue } = play(events)
      const sent = done.filter((effect) => effect.startsWith('send')).map((effect) => effect.slice(5))
      expect([...sent, ...queue].sort()).toEqual(events.flatMap((event) => event.prompt?.id ?? []).sort())
      if (state.process === 'none') expect(state).toMatchObject({ approvals: [], turn: 'none' })
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('a process that is replaced while only its subagents work is told to go on', () => {
  const prompt = { id: 'next', text: 'Go on.' }
  const atWork = { ...restingState([], null), process: 'up', background: 1 }
  const { state } = transition(atWork, { type: 'replace-requested', prompt })
  expect(transition(state, { type: 'exited' })).toMatchObject({
    state: { queue: [prompt] },
    effects: [{ type: 'spawn' }],
  })
})

const atLimit = { type: 'failed', failure: { kind: 'rate-limit', message: '', resetsAt: 5 } }
const ownTurn = { type: 'turn-started' }
const inBackground = { type: 'background', count: 1 }

test.each([atLimit, { type: 'failed', failure }])(
  'a wait keeps its time, its turn and its queue when a turn of the agent’s own fails as $failure.kind',
  (second) => {
    const waiting = [...working, inBackground, submitted('b'), atLimit, { type: 'wait-requested', until: 6 }]
    const { state, status } = play([...waiting, submitted('c'), ownTurn, second])
    expect(status).toBe('paused')
    expect(state.failure).toMatchObject({ kind: 'rate-limit', unanswered: true, heldBack: ['b', 'c'], resumesAt: 6 })
    const resumed = { type: 'resumed', prompt: { id: 'again', text: '' } }
    expect(play([resumed, completed, completed], state).done).toEqual(['send again', 'send b', 'send c'])
  },
)

test('a turn of the agent’s own that a limit cuts short is to be finished', () => {
  expect(play([...working, inBackground, completed, ownTurn, atLimit]).state.failure.unanswered).toBe(true)
})

const handedOver = { type: 'switch-requested', prompt: { id: 'brief', text: '', isBrief: true } }
const noStart = { type: 'exited', failure: { kind: 'no-start', message: '' } }
const signedOut = [spawned, { type: 'failed', failure: { kind: 'signed-out', message: '' } }, { type: 'exited' }]

test.each([[[noStart]], [signedOut]])(
  'a brief that the new agent could not take goes before what is typed next',
  (end) => {
    const { state } = play([handedOver, ...end])
    expect(play([submitted('b'), spawned, completed], state).done).toEqual(['spawn', 'send brief', 'send b'])
  },
)

test('another agent gets what a failed start held, but not what the user held', () => {
  const { state } = play([submitted('stopped'), stop, { type: 'exited' }, submitted('a'), noStart])
  const { done, queue } = play([handedOver, spawned, completed, completed], state)
  expect([done, queue]).toEqual([['spawn', 'send brief', 'send a'], ['stopped']])
})
