import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseProcEntry, parsePsListing, parseWindowsListing } from '#main/host/processes/process-list.ts'
import { identityOf, selectTree } from '#main/host/processes/process-tree.ts'

describe('listings', () => {
  const stat = (name, state = 'S') => `42 (${name}) ${state} 7 8 9 0 -1 4194560 1 0 0 0 0 0 0 0 20 0 1 0 5555 100 3\n`

  test('/proc is read rightly whatever a process calls itself', async () => {
    const name = fc.string({ unit: fc.constantFrom(')', '(', ' ', 'Z', '1', '\n') })
    const expected = { pid: 42, parent: 7, leader: 9, started: 5555, marked: true }
    await fc.assert(
      fc.property(name, (text) => {
        expect(parseProcEntry(stat(text), 'SIGNALBOX_RUN_ID=id\0A=b\0', 'id')).toEqual(expected)
      }),
      { seed: 1 },
    )
  })

  test('zombies and vanished processes are left out, and only the exact variable marks', () => {
    expect(parseProcEntry(stat('a', 'Z'), '', 'id')).toBeUndefined()
    expect(parseProcEntry('', '', 'id')).toBeUndefined()
    expect(parseProcEntry(stat('a'), 'X=SIGNALBOX_RUN_ID=id\0SIGNALBOX_RUN_ID=id2\0', 'id').marked).toBe(false)
  })

  test('ps on macOS', () => {
    const text = [
      '    1     0     1 Ss   Mon Mar  2 09:00:00 2026     /sbin/launchd',
      '  501     1   500 S+   Thu Mar 12 10:20:30 2026     /my apps/node a.js A=b SIGNALBOX_RUN_ID=id',
      'the rest of a variable with a line feed',
      '  502   501   500 Z    Thu Mar 12 10:20:31 2026     <defunct>',
      '  503     1   503 S    Thu Mar 12 10:20:31 2026     sleep SIGNALBOX_RUN_ID=id2 A=b',
    ].join('\n')
    expect(parsePsListing(text, 'id')).toEqual([
      { pid: 1, parent: 0, leader: 1, started: +new Date(2026, 2, 2, 9), marked: false },
      { pid: 501, parent: 1, leader: 500, started: +new Date(2026, 2, 12, 10, 20, 30), marked: true },
      { pid: 503, parent: 1, leader: 503, started: +new Date(2026, 2, 12, 10, 20, 31), marked: false },
    ])
  })

  test('PowerShell on Windows', () => {
    expect(parseWindowsListing('4 0 1700000000000\r\nWARNING: 1 2 3\r\n88 4 1700000000500\r\n')).toEqual([
      { pid: 4, parent: 0, started: 1700000000000, marked: false },
      { pid: 88, parent: 4, started: 1700000000500, marked: false },
    ])
  })
})

describe('choosing a tree', () => {
  const info = (pid, parent, more = {}) => ({ pid, parent, started: 100, marked: false, ...more })
  const select = (listing, { root, seen = [], platform = 'linux' } = {}) =>
    selectTree(listing, root, new Set(seen.map(identityOf)), platform)
      .map(({ pid }) => pid)
      .sort((a, b) => a - b)

  test('it holds the marked, their descendants and the sessions they lead', () => {
    const listing = [
      info(13, 12),
      info(12, 10),
      info(10, 1, { marked: true }),
      info(14, 1, { leader: 10 }),
      info(20, 1),
    ]
    expect(select(listing)).toEqual([10, 12, 13, 14])
  })

  test("a marked process in someone else's session does not draw that session in", () => {
    const listing = [info(5, 1, { leader: 5 }), info(6, 5, { leader: 5 }), info(7, 5, { leader: 5, marked: true })]
    expect(select(listing)).toEqual([7])
  })

  test.each(['linux', 'darwin', 'win32'])('a reused pid is never a reason to kill on %s', (platform) => {
    const listing = [info(10, 1, { started: 900 }), info(11, 10, { started: 901 })]
    const root = { pid: 10, startedAt: 100, endedAt: 200 }
    expect(select(listing, { root, seen: [info(10, 1)], platform })).toEqual([])
  })

  test('on Windows it holds what the root started while it lived, and not the orphans of an earlier owner', () => {
    const others = [info(11, 10, { started: 150 }), info(12, 11, { started: 300 }), info(13, 10, { started: 50 })]
    const root = { pid: 10, startedAt: 100 }
    expect(select([info(10, 1), ...others], { root, platform: 'win32' })).toEqual([10, 11, 12])
    expect(select(others, { root: { ...root, endedAt: 200 }, platform: 'win32' })).toEqual([11, 12])
  })
})
