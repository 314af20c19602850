import { expect, test } from 'vitest'
import { createTranscriptFeed } from '#main/host/api/transcript-feed.ts'

function watching(session) {
  const sent = []
  const feed = createTranscriptFeed(({ patches }) => sent.push(patches))
  feed.watch([session])
  return { sent, feed }
}

test('only the watched session’s updates are sent, gathered until the page asks for more', () => {
  const { sent, feed } = watching('a')
  for (const [session, patch] of [
    ['a', 1],
    ['b', 2],
    ['a', 3],
    ['a', 4],
  ])
    feed.add({ session, patches: [patch] })
  expect(sent).toEqual([[1]])
  feed.next()
  expect(sent).toEqual([[1], [3, 4]])
})

test('a page that falls far behind is told to load again', () => {
  const { sent, feed } = watching('a')
  for (let n = 0; n < 10_000; n++) feed.add({ session: 'a', patches: [n] })
  feed.next()
  expect(sent).toEqual([[0], null])
})
