import { readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeRecords } from '../../support/claude-records.ts'
import { setUp } from '../../support/importing.ts'

test('the newest conversation is imported first, the parts of one in their own order, and a fork after its original', async () => {
  const { add, run, home, items } = await setUp()
  const [split, old, recent] = [1, 2, 3].map((n) => claudeRecords(`5e551000-0000-4000-8000-00000000000${n}`))
  function save(folder, conversation, prompt, day) {
    const file = add(`history/${folder}/${conversation.sessionId}.jsonl`, [conversation.user(prompt)])
    utimesSync(file, day * 86_400, day * 86_400)
    return file
  }
  save('a', split, 'Its first part', 1)
  const original = save('a', old, 'Old', 2)
  save('b', split, 'Its second part', 3)
  save('b', recent, 'Recent', 4)
  const fork = claudeRecords('00000000-0000-4000-8000-000000000004')
  add(`history/a/${fork.sessionId}.jsonl`, readFileSync(original, 'utf8'))
  save('a', fork, 'Another way', 2.5)

  const { sessions } = await run(join(home, 'history'))
  expect(sessions.map(({ title, status }) => `${title}: ${status}`)).toEqual([
    'Recent: created',
    'Its first part: created',
    'Its first part: updated',
    'Old: created',
    'Old: created',
  ])
  expect(sessions.slice(-2).map(({ added }) => added)).toEqual([1, 2])
  const prompts = items(sessions[1].id).filter(({ kind }) => kind === 'user')
  expect(prompts.map(({ text }) => text)).toEqual(['Its first part', 'Its second part'])
})
