import { readdirSync, readFileSync } from 'node:fs'
import { claudeAdapter } from '#adapters/claude/index.ts'
import { transcriptOf } from '../../support/transcript.ts'

const FOLDER = new URL('../../fixtures/recordings/claude/', import.meta.url)

export const RECORDINGS = readdirSync(FOLDER).flatMap((file) => /^([\w-]+)\.jsonl$/.exec(file)?.[1] ?? [])

export const recorded = (name) =>
  readFileSync(new URL(`${name}.jsonl`, FOLDER), 'utf8')
    .trimEnd()
    .split('\n')

const asLine = (message) => (typeof message === 'string' ? message : JSON.stringify(message))

/** The items that these lines of stdout give. A line is text, or a value to send as JSON. */
export const itemsOf = (messages) =>
  transcriptOf(
    claudeAdapter.format,
    messages.map((message) => ({ stream: 'stdout', text: asLine(message) })),
  )

/** The driver with no process: what it writes and emits is collected. */
export function looseDriver({ host, ...options } = {}) {
  const written = []
  const events = []
  const driver = claudeAdapter.createDriver(
    {
      write: (line) => written.push(JSON.parse(line)),
      emit: (event) => events.push(event),
      screen: async () => ({ verdict: 'allow', by: 'mode' }),
      ask: async () => ({ verdict: 'allow' }),
      ...host,
    },
    { folder: '/project', mode: 'ask', env: { HOME: '/home/ada' }, ...options },
  )
  const receive = (...messages) => {
    for (const message of messages) driver.receive(asLine(message))
  }
  return { driver, written, events, receive }
}
