import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { reviewPrompt } from '#core/changes/comments.ts'
import { proposeCommitMessage } from '#core/changes/commit-message.ts'
import { checksPrompt, feedbackPrompt } from '#core/forge/texts.ts'

const propose = (title, prompts, paths = ['a.ts']) => proposeCommitMessage({ title, prompts, paths })

test('the task is the subject, and the later requests and the files are the body', () => {
  const comments = reviewPrompt([{ path: 'a.ts', side: 'new', line: 1, code: 'a', text: 'Why?' }])
  const prompts = [
    'Fix the cart total. It is a cent off.',
    'yes',
    '/compact',
    comments,
    'Now add a test for it, please',
  ]
  expect(propose('Fix the cart total. It is a…', prompts, ['src/cart.ts', 'test/cart.ts'])).toBe(
    'Fix the cart total\n\n- Add a test for it\n\nFiles:\n- src/cart.ts\n- test/cart.ts',
  )
})

test.each([
  [['Could you please round the total once?'], 'Round the total once'],
  [['cartTotal should round once'], 'cartTotal should round once'],
  [['合計の丸めを修正してください。テストも。'], '合計の丸めを修正してください'],
  [['go on'], 'Update a.ts'],
  [[checksPrompt(2, [{ name: 'unit', output: 'No.' }])], 'Fix 1 failed check of pull request #2'],
  [
    [feedbackPrompt(2, { threads: [], reviews: [{ author: 'a', text: 'No.' }] })],
    'Answer the review of pull request #2',
  ],
])('without a title, %j gives the subject %j', (prompts, subject) => {
  expect(propose(undefined, prompts)).toBe(subject)
})

test('whatever was typed, the subject is one line that git shows whole', async () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' })
  const property = fc.property(text, fc.array(text), (title, prompts) => {
    const [subject, gap = ''] = propose(title, prompts).split('\n')
    expect([subject.trim() !== '', subject.length <= 72, subject.isWellFormed(), gap]).toEqual([true, true, true, ''])
  })
  await fc.assert(property, { seed: 7, numRuns: 100 })
})

test('a task that begins with a heading is not listed under itself', () => {
  const facts = { title: 'The total is off', prompts: ['# The total is off\n\nBy a cent.'], paths: ['total.js'] }
  expect(proposeCommitMessage(facts)).toBe('The total is off')
})
