import { expect, test } from 'vitest'
import { fail } from '#core/result.ts'
import { restingState, transition } from '#core/session/machine.ts'
import { createComposing } from '#main/host/sessions/composing.ts'

/** Steers a queued message into a turn that refuses it after these events. Gives the queue, and what was set off. */
async function refusedAfter(...events) {
  let state = { ...restingState([], null), process: 'up', turn: 'running', queue: [{ id: 'p', text: 'Also this' }] }
  const effects = []
  function dispatch(event) {
    const next = transition(state, event)
    state = next.state
    effects.push(...next.effects.map(({ type }) => type))
  }
  const run = { driver: { steer: async () => fail('No turn.') } }
  const steering = createComposing({ state: () => state }, () => run, dispatch).steer('p')
  events.forEach(dispatch)
  expect((await steering).error).toContain('back in the queue')
  return { queue: state.queue, effects }
}

test('a message that came too late for its turn starts the next', async () => {
  expect(await refusedAfter({ type: 'turn-ended', outcome: 'completed' })).toEqual({ queue: [], effects: ['send'] })
})

test.each([
  ['a stop', [{ type: 'stop-requested' }], ['interrupt']],
  ['a quit', [{ type: 'close-requested', reason: 'quit' }, { type: 'exited' }], ['close']],
])('a message that is refused after %s waits for the user', async (_, events, effects) => {
  expect(await refusedAfter(...events)).toMatchObject({ queue: [{ id: 'p', held: true }], effects })
})
