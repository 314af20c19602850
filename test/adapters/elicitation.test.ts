import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readForm } from '#adapters/elicitation.ts'
import { formContent } from '#core/form.ts'
import { busyAgent } from './acp/fake-agent.ts'
import { DONE, startAgent } from './conformance/harness.ts'
import { call, claude, codex, put } from './conformance/profiles.ts'

const SERVER = join(import.meta.dirname, '../support/asking-server.mjs')

function withClaudeServer(home, url) {
  put(
    home,
    '.claude.json',
    JSON.stringify({ mcpServers: { shop: { command: 'node', args: [SERVER], alwaysLoad: true } } }),
  )
  return { env: claude.env(home, url) }
}

function withCodexServer(home, url) {
  const env = codex.env(home, url)
  const server = `[mcp_servers.shop]\ncommand = "node"\nargs = [${JSON.stringify(SERVER)}]\nrequired = true\n`
  appendFileSync(join(home, '.codex/config.toml'), server)
  return { env }
}

test.for([
  ['Claude Code', claude, withClaudeServer, 'mcp__shop__order'],
  ['Codex', codex, withCodexServer, 'mcp__shop.order'],
])(
  'with %s, an MCP server’s form reaches the user in auto, and the answer reaches the server',
  async ([, profile, configure, tool]) => {
    const agent = await startAgent(profile, configure)
    const session = await agent.open('auto')
    const sent = session.send(call(tool, {}), DONE)
    const { id, subject } = await sent.asked()
    expect(subject).toMatchObject({ kind: 'form', server: 'shop', message: 'Where should the order go?' })
    expect(subject.fields.map(({ label }) => label).sort()).toEqual(['Delivery', 'Gift wrap', 'How many', 'Name'])

    const answer = (answers) => session.answer(id, { verdict: 'allow', answers })
    expect(answer({ name: 'Ada', count: '12' }).error).toBe('“How many” must be at most 9.')
    expect(answer({ name: 'Ada', count: '2', speed: 'fast' }).ok).toBe(true)
    expect((await sent.ended()).step.state).toBe('done')
    const got = () => JSON.parse(/\{.*\}/.exec(agent.heard().toolResults[0].text)[0])
    expect(got()).toEqual({ action: 'accept', content: { name: 'Ada', count: 2, speed: 'fast', wrapped: false } })

    await session.answered(call(tool, {}), { verdict: 'deny' })
    expect(got().action).toBe('decline')
  },
)

test('an ACP agent’s form is answered, and one that cannot be shown is declined with a notice', async () => {
  const agent = await busyAgent({ answer: () => ({ verdict: 'allow', answers: { age: '7' } }) })
  async function ask(id, age) {
    const requestedSchema = { type: 'object', properties: { age } }
    agent.print({
      id,
      method: 'elicitation/create',
      params: { sessionId: 's1', mode: 'form', message: 'How old?', requestedSchema },
    })
    return (await agent.replyTo(id)).result
  }
  expect(await ask('plain', { type: 'integer' })).toEqual({ action: 'accept', content: { age: 7 } })
  expect(await ask('nested', { type: 'object' })).toEqual({ action: 'decline' })
  expect(agent.events('notice')).toMatchObject([{ text: expect.stringContaining('its field “age” is of a kind') }])
})

const fieldsOf = (field) => readForm({ schema: { properties: { field }, required: ['field'] } }).value.fields
const colours = { type: 'array', items: { anyOf: [{ const: 'r', title: 'Red' }, { const: 'g' }] }, minItems: 1 }

test.each([
  [{ type: 'string', default: 'x' }, undefined, 'x'],
  [{ type: 'string', format: 'email' }, ' ada@example.com ', 'ada@example.com'],
  [{ type: 'string', maxLength: 1 }, '🚂', '🚂'],
  [{ type: 'number', default: 0 }, undefined, 0],
  [{ type: 'boolean', default: true }, undefined, true],
  [colours, '["r","g"]', ['r', 'g']],
])('the field %j with the answer %j gives %j', (field, answer, value) => {
  expect(formContent(fieldsOf(field), { field: answer }).value).toEqual({ field: value })
})

test.each([
  [{ type: 'string' }, ' ', 'needs an answer'],
  [{ type: 'string', format: 'date' }, '31/01/2027', 'a date such as'],
  [{ type: 'number' }, '1,5', 'must be a number'],
  [{ type: 'integer' }, '1.5', 'whole number'],
  [{ type: 'string', enum: ['a'] }, 'b', 'one of its choices'],
  [colours, '[]', 'at least 1'],
])('the field %j refuses %j', (field, answer, words) => {
  expect(formContent(fieldsOf(field), { field: answer }).error).toContain(words)
})

test('only a web page is offered for opening', () => {
  expect(readForm({ url: 'https://example.com/sign-in' }).value).toMatchObject({ url: 'https://example.com/sign-in' })
  expect(readForm({ url: 'file:///etc/passwd' }).ok).toBe(false)
})

test('any schema gives a form with all its fields, or a reason', () =>
  fc.assert(
    fc.property(
      fc.dictionary(
        fc.stringMatching(/^[a-z]+$/),
        fc.record({
          type: fc.constantFrom('string', 'array', 'integer', 7),
          enum: fc.jsonValue(),
          default: fc.jsonValue(),
        }),
      ),
      (properties) => {
        const form = readForm({ schema: { properties } })
        if (form.ok) expect(form.value.fields.map(({ name }) => name)).toEqual(Object.keys(properties))
        else expect(form.error).toMatch(/^its /)
      },
    ),
    { seed: 1 },
  ))
