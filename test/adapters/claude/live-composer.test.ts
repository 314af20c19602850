import { expect, test } from 'vitest'
import { createGate } from '../../support/model-server/index.ts'
import { DONE, NEVER, startClaude, until } from './live-claude.ts'

test('a message steered into the last answer gets a turn of its own', async () => {
  const { gate, release } = createGate()
  const claude = await startClaude({ go: [{ text: 'Nearly done.', gate }], more: [DONE] })
  expect(claude.driver.steer('Too early')).toBeUndefined()
  claude.driver.prompt('[[go]]')
  await until(() => claude.eventsOf('identified').length > 0)
  await claude.driver.steer('[[more]]')
  release()
  await until(() => claude.eventsOf('turn-ended').length === 2)
  expect(claude.eventsOf('turn-started')).toHaveLength(1)
  expect(claude.requests.at(-1).script).toBe('more')
})

test('a stop withdraws a steered message that is still unread', async () => {
  const claude = await startClaude({ go: [{ text: 'On and on.', gate: NEVER }], next: [DONE] })
  claude.driver.prompt('[[go]]')
  await until(() => claude.eventsOf('identified').length > 0)
  await claude.driver.steer('marmalade')
  claude.driver.interrupt()
  await until(() => claude.eventsOf('turn-ended').length > 0)
  await claude.turn('[[next]]')
  expect(claude.requests.at(-1).script).toBe('next')
  expect(claude.requests.filter(({ raw }) => raw.includes('marmalade'))).toEqual([])
})
