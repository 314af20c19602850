import { expect, test } from '@playwright/test'
import { StreamingMessageParser } from '../../src/core/artifacts/index.ts'
import { createRandom, times } from '../support/workload/random.ts'
import { createWriter } from '../support/workload/writer.ts'
import { compare, inTurns, limit } from './support/figures.ts'

const CHUNK_CHARS = 20
const SIZES = { '100 kB': 100_000, '1 MB': 1_000_000, '10 MB': 10_000_000 }
/** 1% of the 12 s that bolt's parser takes. */
const MEGABYTE_MS = 120

/** A message with one JSX-like file of this size. */
function messageOf(size) {
  const write = createWriter(createRandom(1))
  const block = times(500, () => `  <li className="row">{${write.codeLine()}}</li>\n`).join('')
  const content = `${block.repeat(Math.ceil(size / block.length)).slice(0, size - 1)}\n`
  const action = `<boltAction type="file" filePath="app.jsx">\n${content}</boltAction>`
  // Through bytes, so that the text is flat before the clock starts.
  return Buffer.from(`Here it is.\n<boltArtifact id="app" title="App">\n${action}\n</boltArtifact>`).toString()
}

const FEEDS = {
  'by delta': (parser, message, at) => parser.push('m', message.slice(at, at + CHUNK_CHARS)),
  'whole text': (parser, message, at) => parser.parse('m', message.slice(0, at + CHUNK_CHARS)),
}

/** The parser never waits, so this is its time, less what other programs took from it. Garbage collection counts. */
function processorTime(work) {
  const before = process.cpuUsage()
  work()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000
}

/** The time for one message. A small one is repeated, so that every size meets as much garbage collection and noise. */
function measurement(feed, size) {
  const message = messageOf(size)
  const repeats = SIZES['10 MB'] / size
  return () => {
    const seen = { streamed: 0, closed: 0 }
    const callbacks = {
      onActionStream({ delta }) {
        seen.streamed += delta.length
      },
      onActionClose({ action }) {
        seen.closed += action.content.length
      },
    }
    const elapsed = processorTime(() => {
      for (let round = 0; round < repeats; round++) {
        const parser = new StreamingMessageParser({ callbacks })
        for (let at = 0; at < message.length; at += CHUNK_CHARS) feed(parser, message, at)
        parser.end('m')
      }
    })
    expect(seen).toEqual({ streamed: size * repeats, closed: size * repeats })
    return elapsed / repeats
  }
}

for (const [way, feed] of Object.entries(FEEDS)) {
  test(`the artifact parser, ${way}`, async () => {
    const names = Object.keys(SIZES)
    const figures = await inTurns(15, ...Object.values(SIZES).map((size) => measurement(feed, size)))
    limit(`Artifact parser, ${way}, 1 MB`, figures[1], { unit: 'ms', atMost: MEGABYTE_MS })
    for (const at of [1, 2]) {
      const baseline = { baseline: figures[at - 1], of: names[at - 1] }
      compare(`Artifact parser, ${way}, ${names[at]}`, figures[at], { unit: 'ms', ...baseline, atMost: 12 })
    }
  })
}
