import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

export const fixturePath = (name) => fileURLToPath(new URL(`../../fixtures/openhands/${name}.jsonl`, import.meta.url))
export const fixture = (name) =>
  readFileSync(fixturePath(name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
export const jsonLines = (events) => events.map((each) => `${JSON.stringify(each)}\n`).join('')

export const parts = (text) => [{ type: 'text', text }]

export function event(kind, fields = {}) {
  return { id: randomUUID(), timestamp: '2026-03-04T10:00:00.123456', source: 'agent', ...fields, kind }
}

export const user = (text, more) =>
  event('MessageEvent', { source: 'user', llm_message: { role: 'user', content: parts(text) }, ...more })
export const reply = (text, more) =>
  event('MessageEvent', { llm_message: { role: 'assistant', content: parts(text), ...more } })
export const act = (action, more) =>
  event('ActionEvent', { action, tool_name: 'tool', tool_call_id: 'call_0', thought: [], ...more })

export function observe({ id, tool_name, tool_call_id }, observation) {
  return event('ObservationEvent', { source: 'environment', action_id: id, tool_name, tool_call_id, observation })
}

/** A command and its result. */
export function command(text, result = {}) {
  const action = act({ kind: 'TerminalAction', command: text }, { tool_name: 'terminal' })
  return [action, observe(action, { kind: 'TerminalObservation', command: text, exit_code: 0, content: [], ...result })]
}

/** Each turn is four events, and gives four items. */
export function longConversation(turns, output = 'ok\n'.repeat(300)) {
  return Array.from({ length: turns }, (_, turn) => [
    user(`Task ${turn}`),
    ...command(`make ${turn}`, { content: parts(output), metadata: { working_dir: '/srv/long' } }),
    reply(`Done ${turn}`),
  ]).flat()
}
