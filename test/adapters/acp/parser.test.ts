import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { acpFormat } from '#adapters/acp/index.ts'
import { todosOf } from '#core/transcript/todos.ts'
import { action, observation } from '#core/transcript/tools.ts'
import { busyAgent, command, text } from './fake-agent.ts'
import { outline, printed, stepsIn } from './harness.ts'
import { replay } from './replay.ts'

async function stepOf(call) {
  const agent = await busyAgent()
  agent.update('tool_call', { toolCallId: 'a', status: 'completed', ...call })
  return stepsIn(agent.items())[0]
}

test('a running command shows its output so far, and then its exit code', async () => {
  const agent = await busyAgent()
  const update = (fields) => agent.update('tool_call_update', { toolCallId: 'make', ...fields })
  agent.update('tool_call', command('make'))
  update({ status: 'in_progress', content: [text('one\n')] })
  update({ content: [text('one\ntwo\n')] })
  expect(stepsIn(agent.items())).toMatchObject([{ state: 'running', progress: 'one\ntwo\n' }])
  update({ status: 'completed', rawOutput: { exit_code: 3 } })
  const [step] = stepsIn(agent.items())
  expect([step.state, step.observation.exit_code, printed(step)]).toEqual(['failed', 3, 'one\ntwo\n'])
})

test('Gemini’s note of where a command runs is not its output', async () => {
  const call = { ...command('', 'run_shell_command__run_shell_command_1_0'), content: [text('[in lib] (Build)')] }
  expect((await stepOf({ ...call, status: 'in_progress' })).progress).toBeUndefined()
})

test('each plan is a to-do step', async () => {
  const agent = await busyAgent()
  agent.update('plan', { entries: [{ content: 'Test', status: 'pending' }, 7] })
  agent.update('plan', { entries: [{ content: 'Test', status: 'completed' }] })
  expect(stepsIn(agent.items()).map(todosOf)).toEqual([
    [{ title: 'Test', status: 'todo' }],
    [{ title: 'Test', status: 'done' }],
  ])
})

test('messages are parted by their ids and by steps', async () => {
  const agent = await busyAgent()
  agent.say('One', { messageId: 'a' })
  agent.say('Two', { messageId: 'b' })
  agent.update('tool_call', command('make'))
  agent.say('Three', { messageId: 'c' })
  agent.update('tool_call_update', { toolCallId: 'make', status: 'in_progress' })
  agent.say(' and a half', { messageId: 'c' })
  expect(outline(agent.items()).slice(1)).toEqual([
    'assistant: One\n\nTwo',
    'command running: make',
    'assistant: Three and a half',
  ])
})

test.for([
  [
    {
      kind: 'search',
      title: 'grep',
      rawInput: { pattern: 'x' },
      content: [text('Found 2 matches\n/a.js:\n  Line 1: x\n\n/b.js:\n  Line 2: x')],
    },
    { observation: { kind: 'GrepObservation', matches: ['/a.js', '/b.js'] } },
  ],
  [
    { kind: 'search', title: 'glob', rawInput: { pattern: '*.js' }, content: [text('/a.js\n/b.js')] },
    { observation: { kind: 'GlobObservation', files: ['/a.js', '/b.js'] } },
  ],
  [
    { kind: 'fetch', rawInput: { url: 'https://example.com' } },
    { action: { url: 'https://example.com' }, observation: { kind: 'WebFetchObservation' } },
  ],
  [{ kind: 'fetch', rawInput: { query: 'acp' } }, { action: { kind: 'WebSearchAction', query: 'acp' } }],
  [{ kind: 'read', rawInput: { path: '/a', offset: 5, limit: 2 } }, { action: { view_range: [5, 6] } }],
  [{ name: 'mcp__docs__find_page' }, { action: { server: 'docs', tool_name: 'find_page' } }],
  [{ ...command('ls'), content: [text('```sh\na\n```')] }, { observation: { content: [{ text: 'a' }] } }],
  [{ ...command('ls'), rawOutput: { stdout: 'a', stderr: 'b' } }, { observation: { content: [{ text: 'a\nb' }] } }],
  [
    {
      title: 'Take a picture',
      content: [{ type: 'content', content: { type: 'image', mimeType: 'image/png', data: 'AA' } }],
    },
    {
      action: { kind: 'OtherAction', title: 'Take a picture' },
      observation: { content: [{ image_urls: ['data:image/png;base64,AA'] }] },
    },
  ],
])('a tool call is typed (%#)', async ([call, expected]) => {
  expect(await stepOf(call)).toMatchObject(expected)
})

/** Every place in a JSON value, as its holder and its key. */
const placesIn = (value) =>
  Object.entries(value).flatMap(([key, inner]) => [
    [value, key],
    ...(inner && typeof inner === 'object' ? placesIn(inner) : []),
  ])

function mangle(line, { at, value, cut }) {
  if (cut) return line.slice(0, at % line.length)
  const message = JSON.parse(line)
  const places = placesIn(message)
  const [holder, key] = places[at % places.length]
  holder[key] = value
  return JSON.stringify(message)
}

test('mangled lines never throw, and give only valid steps', async () => {
  const runs = await Promise.all(
    ['gemini/tools', 'opencode/tools', 'opencode/resume', 'gemini/error-401'].map((name) => replay(name)),
  )
  const logs = runs.map(({ log }) => log.filter(({ stream }) => stream !== 'console'))
  const damage = fc.record({
    at: fc.nat(),
    value: fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(undefined, '', 'execute', 'move', [{ toString: 1 }]),
    ),
    cut: fc.nat(9).map((n) => n === 0),
  })
  const agent = await busyAgent()

  const property = fc.property(
    fc.constantFrom(...logs),
    fc.array(fc.option(damage, { freq: 2 }), { minLength: 20, maxLength: 40 }),
    (log, damages) => {
      const parser = acpFormat.createParser()
      for (const [index, { stream, text }] of log.entries()) {
        const harm = damages[index % damages.length]
        const line = harm ? mangle(text, harm) : text
        if (stream === 'stdout') agent.driver.receive(line)
        for (const entry of parser.parse(line, stream, '')) {
          if (entry.action) action.parse(entry.action)
          if (entry.observation) observation.parse(entry.observation)
          if ('text' in entry) expect(entry.text).toBeTypeOf('string')
        }
      }
    },
  )
  await fc.assert(property, { seed: 3, numRuns: 300 })
})
