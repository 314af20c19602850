import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { briefWithPrompt, createBriefWriter, markAdditions } from '#core/session/brief.ts'
import { continuationOf } from '#core/session/failure.ts'

const FACTS = {
  from: 'Claude Code',
  changes: [{ path: 'cart.ts', lines: { added: 2, removed: 1 } }],
  fullText: '/all.md',
}

const user = (text) => ({ kind: 'user', text })
const step = (state, action, more) => ({ kind: 'step', state, action, toolName: 'Tool', ...more })
const command = (line) => ({ kind: 'TerminalAction', command: line })

function briefOf(items, bytes, facts = FACTS) {
  const writer = createBriefWriter(bytes)
  for (const item of items) writer.add(item)
  return writer.write(facts)
}

test('a brief has the messages, the plan, decisions, denials, changes and failures, and says where the rest is', () => {
  const question = { kind: 'QuestionAction', questions: [{ question: 'Cents or floats?' }] }
  const todos = {
    kind: 'TaskTrackerAction',
    command: 'plan',
    task_list: [{ title: 'Round once', status: 'in_progress' }],
  }
  const items = [
    user('Mend the cart\n## not a heading'),
    step('denied', { kind: 'PlanAction', plan: 'Rewrite it all' }, { decision: { by: 'user' } }),
    step('done', { kind: 'PlanAction', plan: 'Round the sum' }),
    step('done', todos),
    step('done', question, { observation: { kind: 'QuestionObservation', answers: { q: 'Cents' } } }),
    step('denied', command('git push'), { decision: { by: 'guard', reason: 'It publishes.' } }),
    step('failed', command('npm test'), { observation: { kind: 'TerminalObservation', exit_code: 1 } }),
    { kind: 'assistant', text: 'One test is left.' },
    user('And the tax'),
    { kind: 'turn', outcome: 'failed', text: 'A limit was reached.' },
    user(continuationOf('And the tax')),
  ]
  expect(briefOf(items).split('\n\n')).toEqual([
    '# You are taking over this task',
    expect.stringMatching(/^Claude Code has worked on it.* \/all\.md$/),
    '## The user’s first message',
    '> Mend the cart\n> ## not a heading',
    '## The user’s later messages',
    '> And the tax',
    '## The plan',
    '- [in_progress] Round once',
    '> Round the sum',
    '## Decisions and denials, which still hold',
    '- The user denied: propose a plan\n- Asked “Cents or floats?”, the user chose: Cents\n- Signalbox refused: run git push. The reason: It publishes.',
    '## Files changed so far',
    '- cart.ts (+2 −1)',
    '## What failed',
    '- run npm test (exit 1)\n- A turn: A limit was reached.',
    '## The last thing that Claude Code said',
    '> One test is left.',
  ])
})

test('of an earlier brief, only what the user added is told again', () => {
  const first = [user('Mend the cart')]
  const later = (prompt) => briefOf([...first, user(briefWithPrompt(briefOf(first), prompt, 'unfinished'))])
  expect(later(undefined)).toBe(briefOf(first))
  expect(later('Use cents')).toBe(briefOf([...first, user('Use cents')]))
})

test('lines that the user wrote into a brief are in the next one, however the text was saved', () => {
  const first = [user('Mend the cart')]
  const draft = briefOf(first)
  const later = (edited, prompt) =>
    briefOf([...first, user(briefWithPrompt(markAdditions(edited, draft), prompt, 'finished'))])
  expect(markAdditions(draft, draft)).toBe(draft)
  const edited = `Never push.\n${draft.replace('- cart.ts (+2 −1)', '')}\n\nUse cents.\n`
  expect(later(edited)).toBe(briefOf([...first, user('Never push.\nUse cents.')]))
  expect(later(edited.replaceAll('\n', '\r\n'), 'Go')).toBe(briefOf([...first, user('Never push.\nUse cents.\nGo')]))
})

test('a brief fits its budget however long the session is, and keeps the first and the last message', async () => {
  const text = fc
    .tuple(fc.string({ unit: 'binary', maxLength: 30 }), fc.integer({ min: 1, max: 300 }))
    .map(([part, times]) => part.repeat(times))
  const item = fc.oneof(
    text.map(user),
    text.map((said) => ({ kind: 'assistant', text: said })),
    text.map((plan) => step('done', { kind: 'PlanAction', plan })),
    fc.tuple(fc.constantFrom('denied', 'failed'), text).map(([state, line]) => step(state, command(line))),
  )
  const property = fc.property(
    fc.array(item, { maxLength: 60, size: 'max' }),
    fc.array(text),
    fc.integer({ min: 2048, max: 40_000 }),
    (items, paths, bytes) => {
      const brief = briefOf([user('FIRST'), ...items, user('LAST')], bytes, {
        ...FACTS,
        changes: paths.map((path) => ({ path })),
      })
      expect(Buffer.byteLength(brief)).toBeLessThanOrEqual(bytes)
      expect(brief).toMatch(/> FIRST.*> LAST/s)
      expect(brief.isWellFormed()).toBe(true)
    },
  )
  await fc.assert(property, { seed: 22, numRuns: 40 })
})
