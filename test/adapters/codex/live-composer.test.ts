import { expect, test } from 'vitest'
import { createGate } from '../../support/model-server/index.ts'
import { PIXEL_URL } from '../../support/pixel.ts'
import { COMPLETED, DONE, exec, startCodex, until } from './live-codex.ts'

const fact = (codex, name) => codex.eventsOf('live').findLast(({ facts }) => name in facts)?.facts[name]

test('/compact and /clear are turns of their own, and are marked', async () => {
  const codex = await startCodex({ default: [DONE] })
  await codex.turn('marmalade')
  const before = codex.nativeId()
  expect(await codex.turn('/compact')).toEqual(COMPLETED)
  expect(await codex.turn('/clear')).toEqual(COMPLETED)
  expect(codex.eventsOf('cleared')).toHaveLength(1)
  expect(await codex.turn('Which word?')).toEqual(COMPLETED)
  expect(codex.requests.at(-1).raw).not.toContain('marmalade')
  expect(codex.nativeId()).not.toBe(before)
  expect(codex.texts('system').join('\n')).toMatch(/was compacted.*was cleared/s)
  expect(codex.itemsOf('turn').map(({ outcome }) => outcome)).toEqual(Array(4).fill('completed'))
  expect(codex.itemsOf('step')).toEqual([])
})

test('an image, the effort and a steered message reach the model in one turn', async () => {
  const { gate, release } = createGate()
  const codex = await startCodex({ go: [{ ...exec('ls'), text: 'Looking.', gate }, DONE] })
  expect(codex.driver.steer('Too early')).toBeUndefined()
  codex.driver.setEffort('high')
  codex.driver.prompt('[[go]]', [PIXEL_URL])
  await until(() => codex.requests.length > 0 && codex.nativeId())
  expect((await codex.driver.steer('Use port 4321')).ok).toBe(true)
  release()
  await until(() => codex.endings().length > 0)
  const { raw } = codex.requests.at(-1)
  expect(raw).toContain('Use port 4321')
  expect(raw).toContain('input_image')
  expect(JSON.parse(raw).reasoning.effort).toBe('high')
  expect(codex.eventsOf('models')[0].models[0].efforts).toContain('high')
})

test('a command that outlives its turn is listed and can be stopped; a failed server is named', async () => {
  const config = (text) => `${text}\n[mcp_servers.tracker]\ncommand = "/bin/false"\n`
  const codex = await startCodex({ go: [exec('sleep 300', { yield_time_ms: 250 }), DONE] }, { config })
  await codex.turn('[[go]]')
  const [task] = fact(codex, 'tasks')
  expect(task).toMatchObject({ kind: 'command', title: 'sleep 300' })
  expect(await codex.driver.stopTask(task.id)).toMatchObject({ ok: true })
  await until(() => fact(codex, 'tasks').length === 0)
  expect(fact(codex, 'failedServers')).toEqual(['tracker'])
})
