import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createLogFile, MAX_LOG_BYTES, recentErrors } from '#main/system/diagnostics/log-file.ts'
import { scratchFolder } from '../../support/scratch.ts'

test('the log keeps its newest entries in two private files of bounded size', async () => {
  const folder = join(scratchFolder(), 'logs')
  const file = join(folder, 'app.log')
  const log = createLogFile(file)
  for (let n = 1; n <= 150; n++) {
    log.write('error', `number ${n}\n${'語'.repeat(10_000)}`)
    await log.written()
  }
  expect(readdirSync(folder)).toEqual(['app.log', 'app.log.1'])
  expect(statSync(folder).mode & 0o777).toBe(0o700)
  for (const { size, mode } of [statSync(file), statSync(`${file}.1`)]) {
    expect(size).toBeLessThanOrEqual(MAX_LOG_BYTES)
    expect(mode & 0o777).toBe(0o600)
  }
  const recent = await recentErrors(file, 40)
  expect(recent.map((line) => Number(line.split(' ').at(-1)))).toEqual(Array.from({ length: 40 }, (_, n) => 111 + n))
})

test('a repeat and a flood are dropped, and a message cannot pass for an entry', async () => {
  const file = join(scratchFolder(), 'app.log')
  const log = createLogFile(file)
  for (let n = 0; n < 3; n++) log.write('error', 'real\x1b[2J\r\n2000-01-01 error forged\u20282000-01-01 error forged')
  for (let n = 0; n < 1000; n++) log.write('info', `flood ${n}`)
  await log.written()
  expect(await recentErrors(file, 5)).toEqual([expect.stringMatching(/Z error real \[2J$/)])
  expect(readFileSync(file, 'utf8').match(/flood/g)).toHaveLength(99)
})

test('a log that cannot be written disturbs nothing', async () => {
  const blocker = join(scratchFolder(), 'file')
  writeFileSync(blocker, '')
  const log = createLogFile(join(blocker, 'app.log'))
  log.write('error', 'lost')
  await log.written()
  expect(await recentErrors(join(blocker, 'app.log'), 5)).toEqual([])
})
