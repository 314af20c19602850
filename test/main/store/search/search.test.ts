import { randomBytes } from 'node:crypto'
import { statSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createItemTable } from '#main/host/store/item-table.ts'
import { filterOf, filterTest, OVERLAP_BYTES, PART_BYTES } from '#main/host/store/search/filter.ts'
import { passagesOf } from '#main/host/store/search/passages.ts'
import { createStatements } from '#main/host/store/statements.ts'
import { createRandom, times } from '../../../support/workload/random.ts'
import { openEngine } from './support.ts'

const ids = (hits) => hits.map(({ session, item }) => `${session}/${item}`)
const noise = (chars) => randomBytes(chars / 2).toString('hex')
const claude = (type, content, more) =>
  JSON.stringify({ type, message: { id: noise(8), role: type, content }, ...more })
const call = (id, name, input, more) => claude('assistant', [{ type: 'tool_use', id, name, input }], more)
const result = (id, content, more) => claude('user', [{ type: 'tool_result', tool_use_id: id, content }], more)

/** The index has the filters of the items as they are now, and no others. */
function expectInStep({ db, count }) {
  const items = createItemTable(createStatements(db))
  const kinds = db
    .prepare("SELECT session, position || '.' || ordinal AS id FROM items")
    .all()
    .flatMap(({ session, id }) =>
      passagesOf(items.view(session, []).whole(id)).map(({ kind }) => `${session} ${id} ${kind}`),
    )
  const filters = db
    .prepare("SELECT session || ' ' || position || '.' || ordinal || ' ' || kind AS key FROM search_filters")
    .all()
  expect(new Set(filters.map(({ key }) => key))).toEqual(new Set(kinds))
  expect(count('search_pending')).toBe(0)
}

const SCENARIOS = process.env.SIGNALBOX_TEST_FULL ? 300 : 6
/** A scenario takes most of a second beside other tests. */
const ROOM = { timeout: 120_000 + SCENARIOS * 2000 }

test('a search finds what a plain scan finds, however far the index has come', ROOM, async () => {
  const SIGNS = [...'abcABC  "*^-:()%_\\\'\0\néÉжЖ丸😀', ' OR ', 'NEAR(']
  const name = fc.constantFrom('s', 't', 'u')
  const event = fc.oneof(
    { weight: 5, arbitrary: fc.tuple(fc.constant('say'), name, fc.constantFrom(3, 40, 2100, 7000, 110_000)) },
    { weight: 3, arbitrary: fc.tuple(fc.constantFrom('index', 'catch up')) },
    { weight: 2, arbitrary: fc.tuple(fc.constantFrom('kill', 'delete'), name) },
  )
  const scenario = fc.asyncProperty(
    fc.nat(),
    fc.array(event, { minLength: 6, maxLength: 14 }),
    async (seed, events) => {
      const { int, pick } = createRandom(seed)
      let store = openEngine()
      const said = new Map()
      const running = new Set()

      async function check() {
        const characters = [...pick([...[...said.values()].flat(), 'abc'])]
        const at = int(0, characters.length - 1)
        const part = characters.slice(at, at + pick([1, 2, 3, 5, 9, OVERLAP_BYTES, 300])).join('')
        const text = pick([part, part.toUpperCase(), part.toLowerCase(), `${part}a`])
        const expected = [...said].flatMap(([session, texts]) =>
          texts
            .map((each) => `${session}: ${each.toLowerCase().split(text.toLowerCase()).length - 1}`)
            .filter((line) => !line.endsWith(' 0')),
        )
        for (const search of [store.find, store.read]) {
          const hits = await search(text, { kinds: ['prompt'] })
          expect(hits.map(({ session, matches }) => `${session}: ${matches}`).sort()).toEqual(expected.sort())
        }
      }

      for (const [what, session, length] of events) {
        if (what === 'say') {
          if (!running.has(session)) store.begin(session, 'lines')
          running.add(session)
          const text = `<${times(length, () => pick(SIGNS)).join('')}>`
          store.prompt(session, text)
          said.set(session, [...(said.get(session) ?? []), text])
          if (int(0, 1) && running.delete(session)) store.end(session)
        } else if (what === 'kill') {
          store.db.close()
          store = openEngine(store.file)
          store.engine.recover()
          running.clear()
        } else if (what === 'delete') {
          if (running.delete(session)) store.end(session)
          store.commit({ op: 'delete', session })
          said.delete(session)
        } else if (what === 'catch up') await store.engine.catchUp()
        else store.indexer.add()
        await check()
      }
      await store.engine.catchUp()
      expectInStep(store)
      for (let round = 0; round < 5; round++) await check()
    },
  )
  await fc.assert(scenario, { seed: 10, numRuns: SCENARIOS })
})

test('a text is found at every place across the edge of a part', async () => {
  const store = openEngine()
  const text = noise(PART_BYTES * 2)
  store.begin('s', 'lines')
  store.prompt('s', text)
  await store.engine.catchUp()
  expectInStep(store)
  for (const length of [3, OVERLAP_BYTES, OVERLAP_BYTES + 2, 150]) {
    for (let at = PART_BYTES - length; at <= PART_BYTES; at++) {
      expect(await store.find(text.slice(at, at + length)), `${length} at ${at}`).toHaveLength(1)
    }
  }
})

test('a filter passes every piece of its text, even half a character', () => {
  const text = fc.array(fc.string({ unit: 'binary', maxLength: 40 }), { minLength: 1, maxLength: 300, size: 'max' })
  const property = fc.property(text, fc.nat(), fc.nat(200), (pieces, from, length) => {
    const whole = `<${pieces.join('')}>`
    const start = from % whole.length
    expect(filterTest(whole.slice(start, start + length))(filterOf(whole))).toBe(true)
  })
  fc.assert(property, { seed: 10, numRuns: 100 })
})

test('a phrase of common words rules out nearly every text that has only the words', () => {
  const { pick } = createRandom(1)
  const words = ['the', 'state', 'value', 'of', 'session', 'test', 'file', 'not']
  const texts = times(200, () => times(500, () => pick(words)).join(' '))
  const lacking = texts.map((text) => text.replaceAll('value of', 'value, of'))
  expect(lacking.map(filterOf).filter(filterTest('the value of test')).length).toBeLessThan(10)
})

test('an indexed item that cannot match is never read', async () => {
  const store = openEngine()
  store.begin('s', 'lines')
  store.prompt('s', 'quokka')
  store.prompt('s', 'marmot')
  await store.engine.catchUp()
  store.db.exec("DROP TRIGGER item_updated; UPDATE items SET preview = replace(preview, 'marmot', 'quokka')")
  expect(ids(await store.find('quokka'))).toEqual(['s/0.0'])
  expect(ids(await store.find('qu'))).toEqual(['s/1.0', 's/0.0'])
})

test('commands, output, diffs, paths and a subagent’s work are found, each as its kind', async () => {
  const store = openEngine()
  const inside = { parent_tool_use_id: 'task' }
  store.begin('s', 'claude-stream')
  store.prompt('s', 'Find the quokka')
  store.print(
    's',
    claude('assistant', [{ type: 'thinking', thinking: 'A quokka?' }]),
    call('run', 'Bash', { command: 'npm test -- quokka' }),
    result('run', `${'passed\r\n'.repeat(5000)}\x1b[31mFAIL\x1b[0m Quokka counts\r\nquokka again`),
    call('edit', 'Edit', { file_path: '/f/zoo.ts', old_string: 'wombat', new_string: 'QUOKKA' }),
    result('edit', 'Done'),
    call('mcp', 'mcp__zoo__feed', { animals: [{ name: 'quokka' }], photo: 'data:image/png;base64,quokka' }),
    call('task', 'Task', { prompt: 'Look around', description: 'Explore' }),
    call('read', 'Read', { file_path: '/f/quokka.md' }, inside),
    claude('assistant', [{ type: 'text', text: 'One **quokka** in `zoo()`, see [the map](https://zoo.example).' }]),
  )
  store.end('s')

  for (const indexed of [false, true]) {
    if (indexed) await store.engine.catchUp()
    const hits = await store.find('quokka')
    expect(hits.map(({ kind, matches }) => `${kind} ${matches}`).join()).toBe(
      'reply 1,path 1,input 1,diff 1,command 3,thought 1,prompt 1',
    )
    expect(await store.read('quokka')).toEqual(hits)
    expect(hits[1].parents).toEqual([(await store.find('look around'))[0].item])
    expect(await store.find('quokka', { kinds: ['output'] })).toMatchObject([
      { step: 'npm test -- quokka', line: 5001, before: 'FAIL ', match: 'Quokka', after: ' counts', nth: 1 },
    ])
    expect(await store.find('fail quokka counts\r\nquokka')).toHaveLength(1)
    for (const text of ['one quokka in zoo(), see the map.', '**quokka** in `zoo', 'zoo.example']) {
      expect(await store.find(text)).toMatchObject([{ kind: 'reply', matches: 1 }])
    }
    expect(await store.find('wombat', { kinds: ['path', 'reply'] })).toEqual([])
    expect(await store.engine.excerpt('s', hits[4].item, 'QUOKKA', 2)).toMatchObject({ line: 5002, after: ' again' })
  }
})

test('filters choose sessions, and the one that was active last comes first', async () => {
  const store = openEngine()
  for (const [id, folder, agent, updatedAt] of [
    ['shop', '/work/shop', 'claude', 2],
    ['cart', '/work/shop/cart', 'codex', 3],
    ['shopping', '/work/shopping', 'claude', 1],
  ]) {
    store.begin(id, 'lines', { folder, agent, updatedAt })
    store.prompt(id, 'total')
  }
  const sessions = async (filters) => (await store.find('total', filters)).map(({ session }) => session)
  expect(await sessions()).toEqual(['cart', 'shop', 'shopping'])
  expect(await sessions({ folder: '/work/shop' })).toEqual(['cart', 'shop'])
  expect(await sessions({ agent: 'claude' })).toEqual(['shop', 'shopping'])
  expect(await sessions({ session: 'shop', agent: 'claude' })).toEqual(['shop'])
})

test('text that is still being written is found, also after a kill', async () => {
  const store = openEngine()
  store.begin('s', 'lines')
  store.print('s', 'first')
  await store.engine.catchUp()
  store.print('s', 'then a quokka')
  expect([ids(await store.find('quokka')), ids(await store.read('quokka'))]).toEqual([['s/0.0'], ['s/0.0']])

  store.db.close()
  const next = openEngine(store.file)
  next.engine.recover()
  expect([ids(await next.read('quokka')), ids(await next.find('quokka'))]).toEqual([['s/0.0'], ['s/0.0']])
})

test('an item that changes after it was indexed is indexed as it ends up', async () => {
  const store = openEngine()
  store.begin('s', 'claude-stream')
  store.print('s', call('run', 'Bash', { command: noise(PART_BYTES * 3) }))
  await store.engine.catchUp()
  store.print('s', result('run', 'quokka'))
  expect(store.engine.unindexed()).toBe(1)
  await store.engine.catchUp()
  expectInStep(store)
  expect(await store.find('quokka')).toHaveLength(1)
})

test('pages have each hit once, while the index catches up between them', async () => {
  const store = openEngine()
  store.begin('s', 'lines')
  // So many items that the first prompts lie in another block.
  for (let index = 0; index < 20; index++) {
    store.prompt('s', `quokka ${index}`)
    for (let other = 0; other < 40; other++) store.prompt('s', 'marmot')
  }
  const { hits } = await store.engine.search('paged', 3, { text: 'quokka' })
  await store.engine.catchUp()
  for (let done = false; !done; ) {
    const page = await store.engine.search('paged', 3)
    expect(page.hits.length).toBeLessThanOrEqual(3)
    hits.push(...page.hits)
    done = page.done
  }
  expect(hits.map(({ after }) => Number(after))).toEqual(times(20, (index) => 19 - index))

  await store.engine.search('left', 1, { text: 'q' })
  store.engine.endSearch('left')
  await expect(store.engine.search('left', 1)).rejects.toThrow('Start it again')
})

test('upkeep indexes by itself, and a full disk only holds it up', async () => {
  const store = openEngine()
  store.begin('s', 'lines')
  store.prompt('s', noise(600_000))
  store.db.exec('PRAGMA max_page_count = 1')
  await expect(store.engine.catchUp()).rejects.toThrow('full')
  expect(await store.find('abc')).toHaveLength(1)

  store.db.exec('PRAGMA max_page_count = 1000000')
  await store.engine.keepUp()
  expectInStep(store)
})

test('deleting a session gives back its share of the file, index included', async () => {
  const store = openEngine()
  async function add(session) {
    store.begin(session, 'lines')
    for (let index = 0; index < 50; index++) store.prompt(session, `${noise(20_000)} from ${session}`)
    store.end(session)
    await store.engine.catchUp()
    await store.engine.giveBack()
    return [statSync(store.file).size, await store.engine.usage()]
  }
  const [sizeOfOne, one] = await add('kept')
  const [sizeOfTwo, two] = await add('gone')
  expect(two.logs + two.transcripts + two.index).toBeGreaterThan(sizeOfTwo * 0.8)
  for (const { bytes } of two.sessions) expect(bytes / (two.logs + two.transcripts + two.index)).toBeCloseTo(0.5, 1)

  store.commit({ op: 'delete', session: 'gone' })
  await store.engine.giveBack()
  expectInStep(store)
  expect(statSync(store.file).size + statSync(`${store.file}-wal`).size).toBeLessThan(sizeOfOne * 1.05)
  expect((await store.engine.usage()).index).toBeLessThan(one.index * 1.05)
  expect([(await store.find('from gone')).length, (await store.find('from kept')).length]).toEqual([0, 50])
})

test.each([
  ['This is *not* __quite__ ~~safe~~', 'is not quite safe'],
  ['Pass `**kwargs` to _snake_case_ here', 'pass **kwargs to snake_case here'],
  ['In [`a.ts`](a.ts), 2 * 3 is \\<7', 'in a.ts, 2 * 3 is <7'],
  ['***Both*** a* and _b are signs', 'both a* and _b are signs'],
])('the reply “%s” is found as it is drawn', (text, typed) => {
  expect(passagesOf({ kind: 'assistant', text })[0].drawn.toLowerCase()).toContain(typed)
})
