import { expect, test } from 'vitest'
import { createSignal } from '#core/signal.ts'
import { watchAttention } from '#main/desktop/attention.ts'

const asking = (command, id = 'r1') => ({ approvals: [{ id, tool: 'Bash', subject: { kind: 'command', command } }] })

function watch(agent = 'chat') {
  const [changed, removed] = [createSignal(), createSignal()]
  const desk = { focused: true, shown: null, badge: 0, up: new Set() }
  const attention = watchAttention(
    { list: () => [], onChange: changed.subscribe, onRemove: removed.subscribe },
    (type) => ({ conversational: type === 'chat', terminal: type === 'terminal' }),
    {
      sessionInSight: () => (desk.focused ? desk.shown : null),
      setBadge: (badge) => Object.assign(desk, { badge }),
      notify(notice) {
        desk.up.add(notice)
        return () => desk.up.delete(notice)
      },
    },
  )
  return {
    ...attention,
    remove: () => removed.emit('s'),
    become: (status, more) =>
      changed.emit({
        id: 's',
        agent,
        title: 'Cart',
        project: { name: 'shop' },
        branch: 'fix',
        status,
        approvals: [],
        ...more,
      }),
    focus(focused) {
      desk.focused = focused
      attention.lookAgain()
    },
    show(session) {
      desk.shown = session
      attention.lookAgain()
    },
    titles: () => [...desk.up].map(({ title }) => title),
    seen: () => [desk.badge, ...[...desk.up].map(({ body }) => body)],
  }
}

test('a session in sight is silent, and its request counts once the user looks away', () => {
  const desk = watch()
  desk.show('s')
  desk.become('waiting', asking('ls'))
  expect(desk.seen()).toEqual([0])
  desk.show(null)
  expect(desk.seen()).toEqual([1])
})

test('a request out of sight is announced on one plain line, until it is answered', () => {
  const desk = watch()
  desk.become('waiting', asking('ls\n\u202e-l'))
  expect(desk.seen()).toEqual([1, 'Needs you: ls \ufffd-l'])
  expect(desk.titles()).toEqual(['Cart · shop · fix'])
  desk.become('waiting', asking('pwd', 'r2'))
  expect(desk.seen()).toEqual([1, 'Needs you: pwd'])
  desk.become('working')
  expect(desk.seen()).toEqual([0])
})

test('an ending in an unfocused window counts until the window is back', () => {
  const desk = watch()
  desk.show('s')
  desk.focus(false)
  for (const status of ['working', 'background', 'idle']) desk.become(status)
  expect(desk.seen()).toEqual([1, 'Finished.'])
  desk.focus(true)
  expect(desk.seen()).toEqual([0])
})

test('a failure counts until its session is gone', () => {
  const desk = watch()
  desk.become('failed', { failure: { kind: 'other', message: 'No luck.' } })
  expect(desk.seen()).toEqual([1, 'Failed: No luck.'])
  desk.remove()
  expect(desk.seen()).toEqual([0])
})

test.each([
  ['chat', ['working', 'stopping', 'idle'], [0]],
  ['terminal', ['background', 'idle'], [0]],
  ['command', ['working', 'background'], [0]],
  ['command', ['working', 'background', 'idle'], [1, 'Finished.']],
])('%s going through %j gives %j', (agent, statuses, seen) => {
  const desk = watch(agent)
  for (const status of statuses) desk.become(status)
  expect(desk.seen()).toEqual(seen)
})
