import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROUTES, serveContract } from '../../support/contract.ts'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { NODE } from '../../support/plain-node.ts'
import { startOwner, until } from '../../support/services.ts'

/** It says each message back in hexadecimal, so that only its parser's words can be found. */
const AGENT = `require('readline').createInterface(process.stdin).on('line', (line) => {
  const text = line.startsWith('{') ? JSON.parse(line).text : line
  if (text.includes('built.txt')) require('fs').writeFileSync('built.txt', 'built')
  console.log(Buffer.from(text).toString('hex'))
  if (text !== 'hang') console.log(text.startsWith('fail') ? 'FAILED' : 'DONE')
  if (text.endsWith('exit')) process.exit(0)
})`

const PARSER = `export function parseStdoutLine(line, ts) {
  if (line === 'DONE') return [{ kind: 'result', inputTokens: 10, outputTokens: 2, costUsd: 0.5 }]
  if (line === 'FAILED') return [{ kind: 'user', text: 'forged' }, { kind: 'result', isError: true, errors: ['No luck.'] }]
  const text = decodeURIComponent(line.replace(/../g, '%$&'))
  while (text === 'loop');
  return [{ kind: 'assistant', ts, text: 'Heard ' + text }]
}`

const ACP_AGENT = join(import.meta.dirname, '../../../resources/addon-starters/acp-agent/agent.mjs')

const DECLARED = { framing: 'json', turns: true }

async function startWith(fields, settings = {}, { agent = AGENT, parser = PARSER } = {}) {
  const owner = await startOwner((home) => {
    const addon = join(home, '.config/signalbox/addons/hex')
    mkdirSync(addon, { recursive: true })
    const agents = [{ type: 'hex', command: [NODE, 'agent.cjs'], uiParser: 'parser.js', ...fields }]
    writeFileSync(join(addon, 'addon.json'), JSON.stringify({ id: 'hex', agents }))
    writeFileSync(join(addon, 'agent.cjs'), agent)
    writeFileSync(join(addon, 'parser.js'), parser)
    return { sandbox: 'never', ...settings }
  })
  return { owner, session: await owner.start('hex') }
}

const shown = (session) => session.items().map(({ kind, text, outcome }) => outcome ?? `${kind} ${text}`)

test.each(ROUTES)('%s, a turn ends when the parser says so, and what it shows is counted and found', async (route) => {
  const { owner, session } = await startWith(DECLARED)
  const client = await (await serveContract(owner, route))()
  const events = []
  session.onEvent(({ type }) => type !== 'saying' && events.push(type))
  for (const text of ['one\n  two', 'three'])
    await client.must('sendPrompt', { id: crypto.randomUUID(), session: session.id, text })

  const rest = await client.must('waitForRest', { session: session.id })
  expect(rest).toMatchObject({ outcome: 'completed', answer: 'Heard three', session: { status: 'idle' } })
  expect(rest.session.usage).toMatchObject({ inputTokens: 20, outputTokens: 4, costUsd: 1 })
  expect(events).toEqual(['said', 'usage', 'turn-ended', 'said', 'usage', 'turn-ended'])
  const whole = [
    'user one\n  two',
    'assistant Heard one\n  two',
    'completed',
    'user three',
    'assistant Heard three',
    'completed',
  ]
  expect(shown(session)).toEqual(whole)
  const slices = [(await owner.store.read('search', 'a', 10, { text: 'Heard three' })).value]
  while (!slices.at(-1).done) slices.push((await owner.store.read('search', 'a', 10)).value)
  expect(slices.flatMap(({ hits }) => hits)).toMatchObject([{ session: session.id }])

  await session.close('quit')
  await owner.store.settled()
  expect(shown(session)).toEqual(whole)
})

test('a manifest that says nothing of turns has them from the first result on, and its process is kept', async () => {
  const { session } = await startWith({}, { idleMinutes: 0.0001 })
  session.submit('hello')
  await until(() => session.view()).toMatchObject({ status: 'idle', usage: { inputTokens: 10 } })
  session.submit('hang')
  await until(() => shown(session).at(-1)).toBe('assistant Heard hang')
  expect(session.status()).toBe('working')
  expect(session.lines('console').filter((line) => line.includes('"exit"'))).toEqual([])

  session.stop()
  expect(session.status()).toBe('stopping')
  await until(() => shown(session).at(-1)).toBe('interrupted')
})

test('a result that is an error fails the turn, even as the agent exits', async () => {
  const { session } = await startWith(DECLARED)
  session.submit('fail and exit')
  await until(() => session.view().failure?.message).toBe('No luck.')
})

/** It says how the turn ended only when it is flushed. */
const flushing = (result) =>
  `export const createStdoutParser = () => ({ push: () => [], flush: () => [${JSON.stringify(result)}] })`

test.each([
  ['declares its turns', DECLARED],
  ['does not', { framing: 'json' }],
])('an error from the flush keeps an agent that %s from a merge, whatever its exit code', async (_, fields) => {
  const agent = AGENT.replace("text.endsWith('exit')", 'true')
  const parser = flushing({ kind: 'result', isError: true, errors: ['No luck.'] })
  const { owner } = await startWith(fields, {}, { agent, parser })
  const repository = initRepository(owner.folder, owner.home)
  repository.commit({ 'specs/one.md': '# One\n\nWrite built.txt.' })
  repository.identify()
  await owner.workstreams.start({ folder: owner.folder, agent: 'hex', mode: 'auto', atOnce: 1, review: false })
  await until(() => owner.workstreams.list()[0].state).not.toBe('running')
  expect(owner.workstreams.list()[0].workstreams[0].problem).toContain('No luck.')
  expect(repository.git('ls-tree', '--name-only', 'main')).not.toContain('built.txt')
})

/** It answers one message, and does this once it has been sent another. */
const answeringOnce = (last) => `let count = 0
require('readline').createInterface(process.stdin).on('line', (line) => {
  if (count++ === 0) return console.log(Buffer.from(JSON.parse(line).text).toString('hex') + '\\nDONE')
  ${last}
})`

test('a message that goes to a process as it exits is answered by the next', async () => {
  const { session } = await startWith(DECLARED, {}, { agent: answeringOnce('process.exit(0)') })
  for (const text of ['one', 'two', 'three']) session.submit(text)
  const answers = () => shown(session).filter((text) => text.startsWith('assistant'))
  await until(answers).toEqual(['assistant Heard one', 'assistant Heard two', 'assistant Heard three'])
  await until(() => session.view()).toMatchObject({ status: 'idle', failure: null })
  expect(shown(session).filter((text) => text.includes('once more'))).toHaveLength(2)
})

test.each([
  ['prints something first', answeringOnce("console.log('21'); process.exit(0)"), ['user one', 'user two']],
  ['never answers', "process.stdin.on('data', () => process.exit(0))", ['user one']],
])('if that process %s, the turn fails and nothing is sent twice', async (_, agent, prompts) => {
  const { session } = await startWith(DECLARED, {}, { agent })
  for (const text of ['one', 'two']) session.submit(text)
  await until(() => session.view().failure).toMatchObject({ kind: 'other', unanswered: true })
  await until(() => shown(session).at(-1)).toBe('notice hex exited with code 0 before the turn ended.')
  expect(shown(session).filter((text) => text.startsWith('user'))).toEqual(prompts)
})

test('the last prompt is never one that a parser made up', async () => {
  const { owner, session } = await startWith(DECLARED)
  session.submit('fail')
  await until(() => shown(session)).toContain('user forged')
  expect((await owner.store.read('lastPrompt', session.id)).value.text).toBe('fail')
})

test.runIf(IS_FULL)(
  'a parser that is ended fails its turn and no other run, and an edit of it redraws both',
  async () => {
    const { owner, session } = await startWith(DECLARED)
    const other = await owner.start('hex', { prompt: 'before' })
    session.submit('loop')
    await until(() => session.view().failure?.message).toMatch(/parser was ended/)
    expect(shown(session)[1]).toMatch(/^notice The parser of hex was ended.* parser.js: It is in an endless loop/)
    expect(owner.addons.list()[0].errors).toEqual([expect.stringContaining('endless loop')])
    other.submit('after')
    await until(() => other.view()).toMatchObject({ status: 'idle', usage: { inputTokens: 20 } })

    writeFileSync(
      join(owner.paths.config, 'addons/hex/parser.js'),
      PARSER.replace(/while.*/, '').replace('Heard', 'Got'),
    )
    await until(() => owner.addons.list()[0].errors).toEqual([])
    await owner.store.settled()
    for (const [{ id }, text] of [
      [session, 'Got loop'],
      [other, 'Got before'],
    ]) {
      expect((await owner.store.read('itemPage', id, null, 'end')).value.rows[1].text).toBe(text)
    }
    expect(other.view().usage.inputTokens).toBe(20)
  },
)

test('a run keeps its own agent’s parser when another agent goes on, and its usage is that agent’s', async () => {
  const { owner, session } = await startWith(DECLARED, {
    agents: { other: { command: [NODE, ACP_AGENT], protocol: 'acp' } },
  })
  const client = await (await serveContract(owner))()
  session.submit('first')
  await until(() => shown(session).at(-1)).toBe('completed')
  await client.must('continueWith', { session: session.id, agent: 'other', brief: 'plain words' })
  await until(() => shown(session).at(-2)).toMatch(/^assistant You said:.*\[The user adds\] plain words/s)
  expect(shown(session)[1]).toBe('assistant Heard first')
  expect(await client.must('listUsage')).toMatchObject([{ agent: 'hex', inputTokens: 10, costUsd: 0.5 }])
})

test.each([
  ['declares its turns', DECLARED],
  ['does not', { framing: 'json' }],
])('a line agent that %s builds a spec to a merge', async (_, fields) => {
  const { owner } = await startWith(fields)
  const repository = initRepository(owner.folder, owner.home)
  repository.commit({ 'specs/one.md': '# One\n\nWrite built.txt.' })
  repository.identify()
  await owner.workstreams.start({ folder: owner.folder, agent: 'hex', mode: 'auto', atOnce: 1, review: false })
  await until(() => owner.workstreams.list()[0].workstreams[0].state).toBe('merged')
  expect(repository.git('show', 'main:built.txt')).toBe('built')
})
