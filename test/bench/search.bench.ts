import { execFile } from 'node:child_process'
import { closeSync, openSync, readSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from '../e2e/support/machine.ts'
import { generateHistory } from '../support/gen-history.ts'
import { createRandom, times } from '../support/workload/random.ts'
import { compare, median, percentile, report, timed } from './support/figures.ts'
import { BIG_MB } from './support/size.ts'
import { untilQuiet } from './support/usage.ts'

/** As on the Search screen. */
const PAGE_HITS = 30

/** 50 texts from all over a history: words as often as they occur, words that a sample has once, and phrases. */
function queriesFrom({ file, bytes }) {
  const { int, pick } = createRandom(10)
  const descriptor = openSync(file)
  const buffer = Buffer.alloc(4000)
  const readAt = (at) => buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, buffer.length, at))
  const sample = times(200, () => readAt(int(0, bytes))).join('\n')
  closeSync(descriptor)
  const words = sample.match(/(?<= )[a-z]{4,}(?= )/g)
  const rare = words.toSorted().filter((word, at, all) => word !== all[at - 1] && word !== all[at + 1])
  const phrases = [2, 3].map((length) => sample.match(new RegExp(`(?: [a-z]+){${length}}(?= )`, 'g')))
  return {
    'common words': times(17, () => pick(words)),
    'rare words': times(17, () => pick(rare)),
    phrases: times(16, (index) => pick(phrases[index % 2]).trim()),
  }
}

/** Asks for slices as the Search screen does, until the page is full or the history is at its end. */
const firstPage = (page, text) =>
  page.evaluate(
    async ([text, size]) => {
      const start = performance.now()
      let hits = 0
      for (let query = { text }, done = false; !done && hits < size; query = undefined) {
        const { value } = await window.signalbox.search({ search: 'bench', limit: size - hits, query })
        hits += value.hits.length
        done = value.done
      }
      return performance.now() - start
    },
    [text, PAGE_HITS],
  )

for (const mb of [BIG_MB / 10, BIG_MB]) {
  test(`the first page of a search in ${mb} MB`, async ({ machine }) => {
    test.setTimeout(30 * 60_000)
    const history = generateHistory(join(machine.home, 'history'), { mb, cwd: machine.folder })
    expect((await machine.cli('import', history.file)).code).toBe(0)
    const { app, page, call, sidebar } = await machine.launch()
    await expect(sidebar).toBeVisible()
    await expect.poll(() => call('unindexedItems'), { timeout: 20 * 60_000 }).toBe(0)
    await untilQuiet(app.process().pid)

    // It exits 1 if it counts nothing, so each text is in the file.
    const grep = (text) => timed(() => promisify(execFile)('grep', ['-ci', text, history.file]))
    // Once untimed, so that the file is in memory.
    await grep('the')
    const samples = []
    for (const [group, texts] of Object.entries(queriesFrom(history))) {
      for (const text of texts) samples.push({ group, ours: await firstPage(page, text), theirs: await grep(text) })
    }

    const timesOf = (some) => some.map(({ ours }) => ours)
    const against = { unit: 'ms', baseline: median(samples.map(({ theirs }) => theirs)), of: 'grep -ci' }
    compare(`First page of a search in ${mb} MB, median of 50`, median(timesOf(samples)), { ...against, atMost: 1 / 3 })
    for (const name of new Set(samples.map(({ group }) => group))) {
      report(`The same, median of the ${name}`, median(timesOf(samples.filter(({ group }) => group === name))), 'ms')
    }
    compare('The same, the slowest', percentile(timesOf(samples), 1), { ...against, atMost: 1 })
  })
}
