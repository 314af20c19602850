import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ownTerminal } from '#adapters/claude/own-terminal.ts'
import { describeWindow, tightestOf, windowOfMinutes } from '#core/accounts/limits.ts'
import { NO_USAGE } from '#core/session/session.ts'
import { describeCost, lastDays, totalOf } from '#core/usage/usage.ts'
import { createAlarm } from '#main/host/sessions/reset-wait.ts'
import { carryHistory } from '#main/host/sessions/switching/carry-history.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner } from '../../support/services.ts'

test('an alarm rings soon after a sleep that has passed its time, and once', () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const ring = vi.fn()
  createAlarm(ring)(Date.now() + 3_600_000)
  vi.advanceTimersByTime(60_000)
  expect(ring).not.toHaveBeenCalled()
  vi.setSystemTime(Date.now() + 7_200_000)
  vi.advanceTimersByTime(15_000)
  expect(ring).toHaveBeenCalledOnce()
  vi.advanceTimersByTime(7_200_000)
  expect(ring).toHaveBeenCalledOnce()
})

test('a copy of a conversation that has gone its own way in the other account is kept', async () => {
  const [from, to] = [scratchFolder(), scratchFolder()]
  for (const home of [from, to]) mkdirSync(join(home, 'projects/p'), { recursive: true })
  const put = (home, id, text) => writeFileSync(join(home, `projects/p/${id}.jsonl`), text)
  put(from, 'behind', 'one\ntwo\n')
  put(to, 'behind', 'one\n')
  put(from, 'apart', 'one\ntwo\n')
  put(to, 'apart', 'one\nother\n')
  await carryHistory(ownTerminal.history, ['behind', 'apart', 'gone'], { from, to })
  const files = readdirSync(join(to, 'projects/p')).sort()
  expect(files.map((name) => [name.replace(/\d+/, 'N'), readFileSync(join(to, 'projects/p', name), 'utf8')])).toEqual([
    ['apart.jsonl', 'one\ntwo\n'],
    ['apart.jsonl.N.kept', 'one\nother\n'],
    ['behind.jsonl', 'one\ntwo\n'],
  ])
})

test('one cost for two days is divided by their tokens and marked, and tokens with none are unknown', async () => {
  const { store } = await startOwner({})
  const spender = { session: 's', agent: 'claude_local', nativeId: 'n', project: '/p' }
  const on = (day, figures) => ({ ...NO_USAGE, day, model: 'm', ...figures })
  const spends = [
    on('2026-01-01', { inputTokens: 300 }),
    on('2026-01-02', { outputTokens: 100 }),
    on('2026-01-02', { costUsd: 2 }),
  ]
  await store.write({ op: 'spending', spender, spends: [...spends, on('2026-01-03', { inputTokens: 5 })] })
  const rows = (await store.read('spending', undefined)).value
  expect(rows.map((row) => describeCost(totalOf([row])))).toEqual(['about $1.50', 'about $0.50', 'unknown'])
  expect(describeCost(totalOf(rows))).toBe('about $2.00 + unknown')
})

test('windows are named by their length, and the one that resets last holds an account back', () => {
  const names = [300, 10_080, 43_200, 60, 90].map(windowOfMinutes)
  expect([...names, 'seven_day_opus', 'primary'].map(describeWindow)).toEqual([
    ...['5 hours', '7 days', '30 days', '1 hour', '90 minutes', '7 days, opus', 'primary'],
  ])
  const window = (usedPercent, resetsAt) => ({ window: 'w', usedPercent, resetsAt })
  expect(tightestOf([window(100, 5), window(100, 9), window(40, 20)])).toEqual(window(100, 9))
  expect(tightestOf([window(10, 5), window(40, 2)])).toEqual(window(40, 2))
  expect(lastDays(3, new Date(2026, 2, 1, 0, 30).getTime())).toEqual(['2026-02-27', '2026-02-28', '2026-03-01'])
})
