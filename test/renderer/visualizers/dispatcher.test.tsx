// @vitest-environment happy-dom
import { act, fireEvent, render, screen } from '@testing-library/react'
import { describe, expect, test } from 'vitest'
import { ScopeContext } from '#renderer/state/transcript-scope.ts'
import { Dispatcher } from '#renderer/visualizers/dispatcher.tsx'
import { BUILT_INS } from '#renderer/visualizers/index.ts'
import { createRegistry } from '#renderer/visualizers/registry.ts'

const told = (kind, text, more) => ({ kind, is_error: false, content: text ? [{ type: 'text', text }] : [], ...more })
const stepOf = (fields) => ({
  kind: 'step',
  id: '7.0',
  ts: 0,
  state: 'done',
  toolCallId: 'call',
  toolName: 'Tool',
  ...fields,
})
const ls = { action: { kind: 'TerminalAction', command: 'ls' }, observation: told('TerminalObservation', 'a.txt') }
const addon = (id, more) => ({ id, actionKinds: ['TerminalAction'], Body: () => `drawn by ${id}`, ...more })
const fail = () => {
  throw new Error('boom')
}

function draw(fields, addons = [], children = undefined) {
  const registry = createRegistry(BUILT_INS)
  for (const visualizer of addons) registry.register(visualizer, 'addon')
  const element = (fields) => (
    <ScopeContext value={{ session: 's', folder: '/shop' }}>
      <Dispatcher registry={registry} step={stepOf(fields)}>
        {children}
      </Dispatcher>
    </ScopeContext>
  )
  const { container, rerender } = render(element(fields), { onCaughtError() {} })
  return {
    registry,
    container,
    update: (fields) => rerender(element(fields)),
    drawnBy: () => container.firstChild.dataset.visualizer,
    text: () => container.textContent,
    async explanation() {
      fireEvent.click(screen.getByRole('button', { name: 'About this card' }))
      return (await screen.findByRole('dialog')).textContent
    },
  }
}

describe('choosing', () => {
  test('goes by priority, then addons before built-ins, then id', async () => {
    const card = draw(ls, [addon('z'), addon('low', { priority: -1 }), addon('y'), addon('zz', { priority: 1 })])
    expect(card.text()).toBe('drawn by zz')
    const names = [...(await card.explanation()).matchAll(/Passed over (\w+)/g)].map(([, name]) => name)
    expect(names).toEqual(['y', 'z', 'terminal', 'low'])
  })

  test('an open card redraws when a visualizer comes and when it goes', () => {
    const card = draw(ls)
    let undo = fail
    act(() => {
      undo = card.registry.register(addon('mine'), 'addon')
    })
    expect(card.text()).toBe('drawn by mine')
    act(() => undo())
    expect(card.drawnBy()).toBe('terminal')
  })

  test('an addon takes one MCP tool by its bare name, on the event or inside, and leaves the rest', () => {
    const matches = ({ action }) => action.tool_name === 'apply' && action.action.tool_name === 'apply'
    const call = (tool_name) => ({ toolName: `mcp__k8s__${tool_name}`, action: { kind: 'MCPToolAction', tool_name } })
    const card = draw(call('apply'), [addon('k8s', { actionKinds: ['MCPToolAction'], matches })])
    expect(card.drawnBy()).toBe('k8s')
    card.update(call('get'))
    expect(card.drawnBy()).toBe('mcp')
  })

  test('an action is drawn at once, and its observation joins it by action_id', () => {
    const Body = ({ action, observation, progress }) => `${progress} ${observation?.action_id === action.id}`
    const card = draw({ action: ls.action, state: 'running', progress: 'so far' }, [addon('mine', { Body })])
    expect(card.text()).toBe('so far false')
    card.update(ls)
    expect(card.text()).toBe('undefined true')
  })

  test('an unknown tool is offered under its own kind, but never under a known one', () => {
    const other = (native_kind) => ({ action: { kind: 'OtherAction', native_kind, data: { url: 'here', kind: 'x' } } })
    const browser = addon('browser', { actionKinds: ['BrowseAction'], Body: ({ action }) => action.action.url })
    const card = draw(other('BrowseAction'), [browser])
    expect(card.text()).toBe('here')
    card.update(other('TerminalAction'))
    expect(card.drawnBy()).toBe('markdown')
  })

  test.each([
    [{ id: '' }, '"id"'],
    [{ actionKinds: 'TerminalAction' }, '"actionKinds"'],
    [{ actionKinds: [] }, 'must name a kind'],
    [{ priority: 'high' }, '"priority"'],
    [{ matches: true }, '"matches"'],
    [{ Body: undefined }, '"Body"'],
  ])('a visualizer with %o is refused', (fault, words) => {
    const registry = createRegistry([])
    expect(() => registry.register(addon('bad', fault), 'addon')).toThrow(words)
    expect(registry.list()).toEqual([])
  })
})

describe('falling back', () => {
  test('each candidate that declines or throws hands over to the next, and the card says why', async () => {
    const card = draw(ls, [
      addon('a', { matches: () => false }),
      addon('b', { matches: fail }),
      addon('c', { Body: fail }),
      addon('d', { Body: fail }),
      addon('e', { observationKinds: ['GrepObservation'] }),
    ])
    expect(card.text()).toBe('a.txt')
    const explanation = await card.explanation()
    for (const words of [
      'Drawn by terminal (built-in)',
      'a (addon). Its matches() said no.',
      'b (addon). Its matches() threw: boom',
      'c (addon). Its Body threw: boom',
      'd (addon). Its Body threw: boom',
      'e (addon). It does not take TerminalObservation.',
      '"kind": "ObservationEvent"',
    ]) {
      expect(explanation).toContain(words)
    }
  })

  test('a body that threw without a result is tried again with it', () => {
    const Body = ({ observation }) => observation.observation.kind
    const card = draw({ action: ls.action, state: 'running' }, [addon('eager', { Body })])
    expect(card.drawnBy()).toBe('terminal')
    card.update(ls)
    expect(card.text()).toBe('TerminalObservation')
  })

  test('with no candidate the body is Markdown', () => {
    const action = { kind: 'OtherAction', data: { city: 'Oslo' } }
    const card = draw({ action, observation: told('OtherObservation', 'It is **cold** <b>here</b>') })
    expect(card.drawnBy()).toBe('markdown')
    expect(card.text()).toBe('cityOsloIt is cold <b>here</b>')
    expect(card.container.querySelector('strong').textContent).toBe('cold')
  })

  test('with nothing for Markdown to read it is JSON', () => {
    const card = draw({ observation: told('OtherObservation', '', { native_kind: 'Sensor', data: { degrees: 4 } }) })
    expect(card.drawnBy()).toBe('json')
    expect(card.text()).toContain('"degrees": 4')
  })

  test('what breaks the built-in and Markdown too is JSON', async () => {
    const card = draw({ ...ls, observation: { ...ls.observation, content: [null] } })
    expect(card.drawnBy()).toBe('json')
    expect(await card.explanation()).toMatch(/terminal \(built-in\). Its Body threw.*markdown \(core\). Its Body threw/)
  })

  test.each([
    ['places them', ({ children }) => <>{children}!</>, 'nested!'],
    ['ignores them', () => '!', '!nested'],
    [
      'places them and throws',
      ({ children }) => (
        <>
          {children}
          {fail()}
        </>
      ),
      'a.txtnested',
    ],
  ])('nested steps show once if a body %s', (_, Body, text) => {
    expect(draw(ls, [addon('mine', { Body })], 'nested').text()).toBe(text)
  })
})

describe('a step that never ran', () => {
  const rejected = told('UserRejectObservation', 'Not on Fridays', { is_error: true, rejection_source: 'hook' })
  const decision = { verdict: 'deny', by: 'guard', reason: 'Too risky' }
  test.each([
    [{ state: 'denied', observation: rejected }, 'A hook refused this.Not on Fridays'],
    [{ state: 'denied', decision }, 'The guard blocked this.Too risky'],
    [{ state: 'denied', decision, observation: rejected }, 'The guard blocked this.Too risky'],
    [
      { state: 'failed', observation: told('AgentErrorObservation', 'Bad input') },
      'The agent could not make this call.Bad input',
    ],
  ])('shows what was asked, who refused and why (%#)', (fields, words) => {
    const card = draw({ action: ls.action, ...fields })
    expect([card.drawnBy(), card.text()]).toEqual(['terminal', `ls${words}`])
  })

  test('says so even if its call was lost', () => {
    expect(draw({ state: 'denied', observation: rejected }).text()).toBe('A hook refused this.Not on Fridays')
  })
})

describe('built-ins', () => {
  const edit = (command, more) => ({ kind: 'StrReplaceEditorAction', command, path: '/p/a.py', ...more })
  const edited = (command, more, text = '') =>
    told('StrReplaceEditorObservation', text, { command, path: '/p/a.py', ...more })
  const patch = [
    { path: 'a', change: 'update', moved_to: 'b', diff: '@@ -5 +5 @@\n-x\n+y\n' },
    { path: 'c', change: 'delete' },
  ]
  test.each([
    [
      'terminal',
      { kind: 'ExecuteBashAction', command: 'sleep 9', timeout: 2 },
      told('ExecuteBashObservation', 'z', { exit_code: -1 }),
      'zTimed out after 2 s.',
    ],
    ['terminal', { kind: 'TerminalAction', command: 'a\nb' }, told('TerminalObservation', ''), 'abNo output.'],
    ['terminal', undefined, told('TerminalObservation', 'out', { command: 'pwd' }), 'pwdout'],
    [
      'file-editor',
      edit('view', { view_range: [8, -1] }),
      edited('view', {}, "Here's the result of running `cat -n` on /p/a.py:\n     8\tx\n     9\ty\n"),
      'Lines 8–98x9y',
    ],
    ['file-editor', edit('view', { view_range: [8, -1] }), undefined, '/p/a.py:8–end'],
    ['file-editor', edit('create', { file_text: 'x\n' }), undefined, '1+x'],
    ['file-editor', edit('str_replace', { old_str: 'x', new_str: 'y' }), undefined, '-x+y'],
    [
      'file-editor',
      edit('str_replace', { old_str: 'x', new_str: 'y' }),
      edited('str_replace', { old_content: 'w\nx', new_content: 'w\ny' }),
      '11 w2-x2+y',
    ],
    [
      'file-editor',
      edit('str_replace', { old_str: 'x', new_str: 'y' }),
      edited('str_replace', { is_error: true }, 'No x'),
      '-x+yNo x',
    ],
    ['file-editor', edit('insert', { insert_line: 4, new_str: 'y' }), undefined, '5+y'],
    ['file-editor', edit('undo_edit'), edited('undo_edit', {}, 'Undone'), '/p/a.pyUndone'],
    ['file-editor', { kind: 'PatchAction', changes: patch }, undefined, 'amoved tob5-x5+ycdeleted'],
    [
      'search',
      { kind: 'GlobAction', pattern: '*', path: '/p' },
      told('GlobObservation', '', { files: ['a'], truncated: true }),
      'In/p1 fileaThere are more: the agent was given only these.',
    ],
    [
      'search',
      { kind: 'GrepAction', pattern: 'x' },
      told('GrepObservation', 'No files found', { matches: [] }),
      'Nothing found.',
    ],
    ['task', { kind: 'TaskAction', prompt: 'Look' }, undefined, 'PromptLook'],
    [
      'mcp',
      { kind: 'MCPToolAction', tool_name: 't', data: { n: 0 } },
      told('MCPToolObservation', '{"id":12345678901234567891}'),
      'n0{"id":12345678901234567891}',
    ],
    [
      'web',
      { kind: 'WebFetchAction', url: 'https://example.com/' },
      told('WebFetchObservation', '# Hi'),
      'Pagehttps://example.com/Hi',
    ],
    ['web', { kind: 'WebSearchAction', query: 'tax' }, undefined, 'Querytax'],
    ['think', { kind: 'ThinkAction', thought: 'Hmm' }, told('ThinkObservation', 'Logged'), 'Hmm'],
    ['finish', { kind: 'FinishAction', message: 'Done' }, told('FinishObservation', 'Done'), 'Done'],
    ['plan', { kind: 'PlanAction', plan: '# Do' }, told('OtherObservation', ''), 'Do'],
    [
      'question',
      { kind: 'QuestionAction', questions: [{ question: 'Which?', options: [{ label: 'A' }] }] },
      told('QuestionObservation', '', { answers: { 'Which?': 'B' } }),
      'Which?AAnswer: B',
    ],
  ])('%s draws case %#', (id, action, observation, text) => {
    const card = draw({ action, observation })
    expect([card.drawnBy(), card.text()]).toEqual([id, text])
  })
})
