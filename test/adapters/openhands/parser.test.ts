import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { openHandsFormat } from '#adapters/openhands/parser.ts'
import { action as actionSchema, observation as observationSchema } from '#core/transcript/tools.ts'
import { record, transcriptOf } from '../../support/transcript.ts'
import { act, command, event, fixture, observe, parts, reply, user } from './events.ts'

function itemsOf(...events) {
  const lines = events.map((each) => ({
    stream: 'stdout',
    text: typeof each === 'string' ? each : JSON.stringify(each),
  }))
  return transcriptOf(openHandsFormat, [...lines, record({ type: 'exit', reason: 'exited' })])
}

function stepOf(action, observation) {
  const call = act(action)
  return itemsOf(call, observe(call, observation))[0]
}

const outline = (...events) => itemsOf(...events).map((item) => item.outcome ?? item.state ?? item.kind)
const status = (value) => event('ConversationStateUpdateEvent', { key: 'execution_status', value })

test('a conversation in today’s kinds', () => {
  expect(itemsOf(...fixture('current'))).toMatchObject([
    { kind: 'user', text: 'Fix the café cart’s total', skills: [{ name: 'money', content: 'Keep prices in cents.' }] },
    { kind: 'thinking', text: 'A failing test will show where to look.' },
    { kind: 'assistant', text: 'I will run the tests first.' },
    {
      state: 'failed',
      action: { kind: 'TerminalAction', command: 'npm test' },
      observation: { exit_code: 1 },
      durationMs: 1000,
    },
    { state: 'done', action: { kind: 'GrepAction' }, observation: { matches: ['/srv/storefront/src/cart.js'] } },
    { state: 'done', action: { kind: 'FileEditorAction' }, lines: { added: 1, removed: 1 } },
    { state: 'done', action: { kind: 'TaskAction' }, observation: { subagent: 'explore' } },
    { state: 'done', action: { kind: 'MCPToolAction', tool_name: 'close_ticket', data: { ticket: 'CART-7' } } },
    { state: 'done', action: { kind: 'FinishAction', message: 'The total now counts **each** item.' } },
    { kind: 'turn', outcome: 'completed', files: ['/srv/storefront/src/cart.js'], durationMs: 11_000 },
  ])
})

test('a conversation in the older kinds and fields', () => {
  expect(itemsOf(...fixture('older'))).toMatchObject([
    { kind: 'user' },
    { state: 'done', observation: { kind: 'ExecuteBashObservation', content: parts('4f2a9c1 Count each item') } },
    { state: 'done', observation: { kind: 'StrReplaceEditorObservation' }, lines: { added: 3, removed: 0 } },
    { state: 'failed', observation: { exit_code: -1, timeout: true } },
    { state: 'done', observation: { content: parts('1 task'), task_list: [{ status: 'done' }] } },
    { kind: 'assistant' },
    { outcome: 'completed' },
  ])
})

describe('messages', () => {
  test('embedded images are attached, and linked ones are only named', () => {
    const content = [
      ...parts('Look'),
      ...parts(null),
      { type: 'image', image_urls: ['data:image/png;base64,AA==', 'https://a.example/b.png'] },
    ]
    expect(itemsOf(user('', { llm_message: { role: 'user', content } }))).toMatchObject([
      { text: 'Look\nhttps://a.example/b.png', attachments: [{ url: 'data:image/png;base64,AA==' }] },
    ])
  })

  test.each([
    [['a', 'b'], '<EXTRA_INFO>\nOne\n</EXTRA_INFO>\n<EXTRA_INFO>\nTwo\n</EXTRA_INFO>', { a: 'One', b: 'Two' }],
    [['a', 'b'], 'Both', { 'a, b': 'Both' }],
    [[], 'A suffix', { 'Added context': 'A suffix' }],
  ])('skills %j keep all of their knowledge', (activated_skills, text, expected) => {
    const [{ skills }] = itemsOf(user('Hi', { activated_skills, extended_content: parts(text) }))
    expect(Object.fromEntries(skills.map(({ name, content }) => [name, content]))).toEqual(expected)
  })

  test('the final text takes the place of its deltas', () => {
    const deltas = [{ reasoning_content: 'Hm' }, { content: 'He' }, { content: 'l' }].map((delta) =>
      event('StreamingDeltaEvent', delta),
    )
    const items = itemsOf(...deltas, reply('Hello', { reasoning_content: 'Hmm' }), user('More'), deltas[1], deltas[2])
    expect(items.map(({ text, kind }) => text ?? kind)).toEqual(['Hmm', 'Hello', 'turn', 'More', 'Hel'])
  })

  test.each([
    [{ reasoning_content: 'Why', thinking_blocks: [{ thinking: 'Why' }] }],
    [{ thinking_blocks: [{ type: 'redacted_thinking', data: 'x' }, { thinking: 'Why' }] }],
    [{ responses_reasoning_item: { summary: ['Why'], encrypted_content: 'x' } }],
  ])('reasoning in %j is shown once', (fields) => {
    expect(itemsOf(act({ kind: 'ThinkAction', thought: 't' }, fields))).toMatchObject([
      { kind: 'thinking', text: 'Why' },
      { kind: 'step' },
    ])
  })

  test('what OpenHands says in the user’s role, condensation and a refusing hook are notices', () => {
    const hook = { hook_event_type: 'PreToolUse', hook_command: 'check', success: true }
    expect(
      itemsOf(
        user('Use a tool', { source: 'environment' }),
        event('Condensation', { summary: 'So far' }),
        event('HookExecutionEvent', hook),
        event('HookExecutionEvent', { ...hook, blocked: true, reason: 'No.' }),
      ),
    ).toMatchObject([
      { kind: 'notice', text: 'Use a tool' },
      { kind: 'notice', text: expect.stringMatching(/condensed.*So far$/s) },
      { level: 'warning', text: 'The PreToolUse hook “check” refused. No.' },
    ])
  })
})

describe('pairing', () => {
  test('action_id wins over a tool call id that is used twice', () => {
    const [[a, aResult], [b, bResult]] = [command('a'), command('b')]
    expect(itemsOf(a, b, aResult, bResult).map((step) => step.action.command + step.observation.command)).toEqual([
      'aa',
      'bb',
    ])
  })

  test('without action_id, the tool call id serves', () => {
    const [action, result] = command('a')
    expect(outline(action, { ...result, action_id: undefined })).toEqual(['done'])
  })

  test('an observation whose action is missing stands alone, and replaces nothing', () => {
    const items = itemsOf(...command('a'), command('b')[1])
    expect(items.map(({ action, observation }) => [action?.command, observation.command])).toEqual([
      ['a', 'a'],
      [undefined, 'b'],
    ])
  })

  test('a rejection, and an error for a call that was not valid', () => {
    const [action] = command('a')
    const rejection = event('UserRejectObservation', {
      action_id: action.id,
      rejection_reason: 'Not now',
      rejection_source: 'hook',
    })
    const invalid = act(null, { tool_call: { arguments: '{"x":1}' } })
    expect(
      itemsOf(action, rejection, invalid, event('AgentErrorEvent', { tool_call_id: 'call_0', error: 'No such tool' })),
    ).toMatchObject([
      { state: 'denied', observation: { content: parts('Not now'), rejection_source: 'hook' } },
      {
        state: 'failed',
        action: { kind: 'OtherAction', data: { x: 1 } },
        observation: { kind: 'AgentErrorObservation', content: parts('No such tool') },
      },
    ])
  })
})

describe('tools', () => {
  test.each([
    [{ exit_code: null, metadata: { exit_code: -1 } }, 'done', null, false],
    [{ exit_code: undefined, metadata: { exit_code: 2 } }, 'failed', 2, false],
    [{ exit_code: '1' }, 'failed', 1, false],
    [{ exit_code: -1 }, 'failed', -1, true],
    [{ exit_code: null, timeout: true }, 'failed', null, true],
    [{ error: true }, 'failed', 0, false],
  ])('a command that ends with %j', (result, state, exit_code, timeout) => {
    expect(itemsOf(...command('a', result))).toMatchObject([
      { state, observation: { kind: 'TerminalObservation', exit_code, timeout } },
    ])
  })

  test.each([
    ['Glob', { pattern: '*' }, { files: ['a'] }],
    ['InvokeSkill', { name: 's' }, { skill_name: 's' }],
    ['Think', { thought: 't' }, {}],
    ['TaskTracker', { task_list: [{ title: 'a' }] }, { task_list: [{ title: 'a' }] }],
    ['MCPTool', {}, {}],
  ])('%s keeps its kind, and can fail', (name, input, output) => {
    const [action, observation] = [
      { kind: `${name}Action`, ...input },
      { kind: `${name}Observation`, is_error: true, ...output },
    ]
    expect(stepOf(action, observation)).toMatchObject({ state: 'failed', action, observation })
  })

  test('an editor’s error text is a failure', () => {
    const edit = { command: 'insert', path: '/a' }
    const step = stepOf(
      { kind: 'PlanningFileEditorAction', ...edit },
      { kind: 'FileEditorObservation', ...edit, output: '', error: 'No file' },
    )
    expect(step).toMatchObject({
      state: 'failed',
      action: { kind: 'FileEditorAction' },
      observation: { content: parts('No file') },
    })
  })

  test('apply_patch becomes the changes that it made', () => {
    const commit = {
      changes: {
        a: { type: 'update', old_content: 'x\n', new_content: 'y\n' },
        b: { type: 'add', new_content: 'z\n' },
      },
    }
    const step = stepOf({ kind: 'ApplyPatchAction', patch: '…' }, { kind: 'ApplyPatchObservation', commit })
    expect(step).toMatchObject({
      action: { kind: 'PatchAction' },
      observation: { kind: 'PatchObservation' },
      lines: { added: 2, removed: 1 },
    })
  })

  test('unknown kinds, and known kinds in an unknown shape, keep their data', () => {
    expect(
      stepOf(
        { kind: 'BrowserClickAction', index: 3 },
        { kind: 'BrowserObservation', output: 'Clicked', screenshot_data: 'AA==', tab: 1 },
      ),
    ).toMatchObject({
      action: { kind: 'OtherAction', native_kind: 'BrowserClickAction', data: { index: 3 } },
      observation: {
        native_kind: 'BrowserObservation',
        data: { tab: 1 },
        content: [...parts('Clicked'), { image_urls: ['data:image/png;base64,AA=='] }],
      },
    })
    expect(stepOf({ kind: 'TerminalAction', command: ['ls'] }, { kind: 'Odd', content: { a: 1 } })).toMatchObject({
      action: { native_kind: 'TerminalAction', data: { command: ['ls'] } },
      observation: { data: { content: { a: 1 } } },
    })
    expect(
      itemsOf(event('WeatherEvent', { sky: 'grey' }), event('MessageEvent', { llm_message: 3 }), '{"torn'),
    ).toMatchObject([
      { state: 'done', action: { native_kind: 'WeatherEvent', data: { sky: 'grey' } } },
      { state: 'done', action: { native_kind: 'MessageEvent', data: { llm_message: 3 } } },
      { kind: 'stdout', text: '{"torn' },
    ])
  })

  test('ACP calls are merged by id, and stay generic', () => {
    const acp = (tool_call_id, fields) => event('ACPToolCallEvent', { tool_call_id, ...fields })
    const diff = { type: 'diff', path: 'a', new_text: 'b' }
    expect(
      itemsOf(
        acp('1', { title: 'ls', tool_kind: 'execute', status: 'pending', raw_input: { command: 'ls' } }),
        acp('2', { title: 'Edit', status: 'in_progress', content: [diff] }),
        acp('1', {
          title: '',
          status: 'completed',
          raw_input: null,
          content: [{ type: 'content', content: parts('a.js')[0] }],
        }),
        acp('2', { status: 'failed', raw_output: 'Refused' }),
      ),
    ).toMatchObject([
      {
        state: 'done',
        action: { kind: 'OtherAction', title: 'ls', data: { command: 'ls' } },
        observation: { content: parts('a.js') },
      },
      {
        state: 'failed',
        action: { title: 'Edit' },
        observation: { content: parts('Refused'), data: { content: [diff] } },
      },
    ])
  })
})

describe('turns', () => {
  const finish = () => act({ kind: 'FinishAction', message: 'Done' })
  const error = () => event('ConversationErrorEvent', { code: 'RateLimit', detail: 'Slow down' })

  test.each([
    [
      'a reply',
      [reply('a'), status('finished'), user('b'), reply('c')],
      ['assistant', 'completed', 'user', 'assistant', 'completed'],
    ],
    ['a reply and a Finish with no observation', [reply('a'), finish()], ['assistant', 'done', 'completed']],
    [
      'a message while the agent works',
      [...command('a'), user('b'), reply('c')],
      ['done', 'user', 'assistant', 'completed'],
    ],
    ['a pause', [event('PauseEvent')], ['interrupted']],
    ['a pause that is resumed', [event('PauseEvent'), reply('a')], ['assistant', 'completed']],
    ['a pause after the end', [reply('a'), event('PauseEvent')], ['assistant', 'completed']],
    ['an error that is reported three times', [status('error'), error(), status('error')], ['failed']],
    ['events that just stop', [...command('a'), command('b')[0]], ['done', 'interrupted']],
  ])('%s', (_, events, expected) => {
    expect(outline(user('Go'), ...events)).toEqual(['user', ...expected])
  })

  test('a failed turn says why', () => {
    expect(itemsOf(status('error'), error())).toMatchObject([{ outcome: 'failed', text: 'RateLimit: Slow down' }])
  })
})

test('times come from the log, so a rebuild in another zone gives the same items', () => {
  expect(itemsOf(user('a'), reply('b')).map(({ ts }) => ts)).toEqual([0, 1000, 1000])
})

test('an event nested too deeply to store stays text', () => {
  const line = JSON.stringify(event('Odd', { data: 'here' })).replace(
    '"here"',
    `${'['.repeat(50_000)}${']'.repeat(50_000)}`,
  )
  expect(outline(line)).toEqual(['stdout'])
})

test('mangled lines never throw, and give only valid steps', async () => {
  const events = [
    ...fixture('current'),
    ...fixture('older'),
    event('ACPToolCallEvent', {
      tool_call_id: '1',
      status: 'completed',
      content: [{ content: { text: 'a' } }],
      raw_output: 'b',
    }),
    event('ConversationStateUpdateEvent', { key: 'full_state', value: { execution_status: 'stuck' } }),
  ]
  const pathsIn = (value) =>
    Object.entries(value).flatMap(([key, inner]) => [
      [key],
      ...(inner && typeof inner === 'object' ? pathsIn(inner).map((rest) => [key, ...rest]) : []),
    ])
  const replaced = fc
    .tuple(fc.constantFrom(...events), fc.nat(), fc.option(fc.jsonValue(), { nil: undefined }))
    .map(([original, pick, value]) => {
      const copy = structuredClone(original)
      const paths = pathsIn(copy)
      const path = paths[pick % paths.length]
      path.slice(0, -1).reduce((inner, key) => inner[key], copy)[path.at(-1)] = value
      return JSON.stringify(copy)
    })
  const cut = fc
    .tuple(fc.constantFrom(...events), fc.nat(600))
    .map(([original, at]) => JSON.stringify(original).slice(0, at))

  await fc.assert(
    fc.property(fc.array(fc.oneof({ arbitrary: replaced, weight: 6 }, cut, fc.json()), { maxLength: 20 }), (lines) => {
      // Not through the builder, which would hide a throw.
      const parser = openHandsFormat.createParser()
      for (const entry of [...lines.flatMap((line) => parser.parse(line, 'stdout', 'now')), ...parser.flush('now')]) {
        if (entry.kind === 'tool_call') actionSchema.parse(entry.action)
        else if (entry.kind === 'tool_result') observationSchema.parse(entry.observation)
        else expect(entry.text).toBeTypeOf('string')
      }
    }),
    { seed: 7, numRuns: 500 },
  )
})
