import { expect, test } from 'vitest'
import { newAgentType, readAgentForm } from '#renderer/features/settings/read-agent-form.ts'

function read(fields) {
  const form = new FormData()
  for (const [name, value] of Object.entries(fields)) form.set(name, value)
  return readAgentForm(form, {})
}

test('variables are read as they are pasted', () => {
  expect(read({ env: '# mine\r\nexport A="x y"\n\nB = a=b\nC=' }).value.env).toEqual({ A: 'x y', B: 'a=b', C: '' })
  expect(read({ env: 'just words' }).error).toBe('“just words” is not NAME=value.')
})

test('artifacts are on only while their box is ticked', () => {
  const own = { name: 'Mine', command: 'mine' }
  expect([read({ ...own, artifacts: 'on' }).value.artifacts, read(own).value.artifacts]).toEqual([true, undefined])
})

test('a new agent’s type is valid and free, whatever its name', () => {
  expect(newAgentType('Mon Café!', ['mon-cafe'])).toBe('mon-cafe-2')
  expect(newAgentType('日本語', [])).toBe('agent')
})
