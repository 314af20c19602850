import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { foldersOverlap } from '#main/system/files/folder.ts'
import { createKeyedQueue } from '#main/system/keyed-queue.ts'

/** A queue whose jobs run until the test ends them. */
function heldJobs(conflict) {
  const queue = createKeyedQueue(conflict)
  const started = []
  function add(name, key, signal) {
    const end = Promise.withResolvers()
    const job = () => {
      started.push(name)
      return end.promise
    }
    return { ...end, result: queue.run(key, job, signal) }
  }
  return { queue, add, started: () => setImmediate(started) }
}

test('jobs of one key take turns, also after a failure, while other keys run', async () => {
  const { add, started } = heldJobs()
  const first = add('first', 'a')
  const second = add('second', 'a')
  add('other', 'b')
  expect(await started()).toEqual(['first', 'other'])
  first.reject(new Error('broken'))
  await expect(first.result).rejects.toThrow('broken')
  second.resolve(2)
  expect(await second.result).toBe(2)
})

test('keys that conflict take turns in the order of arrival', async () => {
  const { add, started } = heldJobs(foldersOverlap)
  const inner = add('inner', '/shop/cart')
  const outer = add('outer', '/shop')
  add('inner again', '/shop/cart')
  add('unrelated', '/shopping')
  expect(await started()).toEqual(['inner', 'unrelated'])
  inner.resolve()
  expect((await started()).slice(2)).toEqual(['outer'])
  outer.resolve()
  expect((await started()).slice(2)).toEqual(['outer', 'inner again'])
})

test('a signal ends the wait, but a job that has started keeps its turn', async () => {
  const { add, started } = heldJobs()
  const stop = new AbortController()
  const running = add('running', 'a', stop.signal)
  const waiting = add('waiting', 'a', stop.signal)
  add('last', 'a')
  await started()
  stop.abort('stopped')
  await expect(waiting.result).rejects.toBe('stopped')
  expect(await started()).toEqual(['running'])
  running.resolve('done')
  expect(await running.result).toBe('done')
  expect(await started()).toEqual(['running', 'last'])
})

test('settled waits for the jobs so far, and not for later ones', async () => {
  const { queue, add } = heldJobs(foldersOverlap)
  const earlier = add('earlier', '/shop')
  const settled = queue.settled('/shop/cart').then(() => 'settled')
  add('later', '/shop')
  expect(await Promise.race([settled, setImmediate('waiting')])).toBe('waiting')
  earlier.resolve()
  expect(await settled).toBe('settled')
})

test.each([
  ['/shop', '/shop', true],
  ['/shop', '/shop/cart', true],
  ['/', '/shop', true],
  ['/shop', '/shopping', false],
])('that %s and %s have files in common is %s', (a, b, expected) => {
  expect([foldersOverlap(a, b), foldersOverlap(b, a)]).toEqual([expected, expected])
})
