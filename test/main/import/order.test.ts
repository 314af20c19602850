import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeRecords } from '../../support/claude-records.ts'
import { setUp } from '../../support/importing.ts'

test('the newest conversation is imported first, and the parts of one in their own order', async () => {
  const { add, run, home, items } = await setUp()
  const [split, old, recent] = [1, 2, 3].map((n) => claudeRecords(`5e551000-0000-4000-8000-00000000000${n}`))
  function save(folder, conversation, prompt, day) {
    const file = add(`history/${folder}/${conversation.sessionId}.jsonl`, [conversation.user(prompt)])
    utimesSync(file, day * 86_400, day * 86_400)
  }
  save('a', split, 'Its first part', 1)
  save('a', old, 'Old', 2)
  save('b', split, 'Its second part', 3)
  save('b', recent, 'Recent', 4)

  const { sessions } = await run(join(home, 'history'))
  expect(sessions.map(({ title, status }) => `${title}: ${status}`)).toEqual([
    'Recent: created',
    'Its first part: created',
    'Its first part: updated',
    'Old: created',
  ])
  const prompts = items(sessions[1].id).filter(({ kind }) => kind === 'user')
  expect(prompts.map(({ text }) => text)).toEqual(['Its first part', 'Its second part'])
})
