import { readdirSync, readFileSync } from 'node:fs'
import { setImmediate as settled } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { codexAdapter } from '#adapters/codex/index.ts'
import { transcriptOf } from '../../support/transcript.ts'

const FOLDER = new URL('../../fixtures/recordings/codex/', import.meta.url)

export const RECORDINGS = readdirSync(FOLDER).flatMap((file) => /^([\w-]+)\.jsonl$/.exec(file)?.[1] ?? [])

const linesOf = (file) => readFileSync(new URL(file, FOLDER), 'utf8').trimEnd().split('\n')
const asLine = (message) => (typeof message === 'string' ? message : JSON.stringify(message))

/** A recording's lines in one order. The two streams share no clock, so each request is put just before its reply. */
export function recorded(name) {
  const requests = linesOf(`${name}.stdin.jsonl`).filter((text) => JSON.parse(text).method)
  return linesOf(`${name}.jsonl`).flatMap((text) => {
    const { id, method } = JSON.parse(text)
    const causes = method ? [] : requests.filter((request) => JSON.parse(request).id === id)
    return [...causes.map((cause) => ({ stream: 'stdin', text: cause })), { stream: 'stdout', text }]
  })
}

/** The items that these lines of stdout give. A line is text, or a value to send as JSON. */
export const itemsOf = (messages) =>
  transcriptOf(
    codexAdapter.format,
    messages.map((message) => ({ stream: 'stdout', text: asLine(message) })),
  )

export const note = (method, params?) => ({ method, params: { threadId: 'main', turnId: 't', ...params } })
export const turn = (event, status?, threadId = 'main') =>
  note(`turn/${event}`, { threadId, turn: { id: 't', status } })
export const item = (event, value, threadId = 'main') => note(`item/${event}`, { threadId, item: value })

/**
 * The driver with no process, its thread open. Its requests succeed, unless `refused` gives their method an error
 * or `ignored` lists it.
 */
export async function looseDriver({
  ask = async () => ({ verdict: 'allow' }),
  refused = {},
  ignored = [],
  thread = 'main',
  answer = () => ({}),
  config = {},
  hooks = [{ key: 'ours', eventName: 'preToolUse', source: 'sessionFlags', currentHash: 'sha256:0' }],
  ...options
} = {}) {
  const written = []
  const events = []
  /** Apart from the other events, since every start has one. */
  const modelsInUse = []
  const asked = []
  const results = {
    'config/read': { config },
    'hooks/list': { data: [{ hooks }] },
    'thread/start': { thread: { id: thread }, model: 'usual' },
  }

  function write(line) {
    const { id, method, ...rest } = JSON.parse(line)
    written.push({ id, method, ...rest })
    if (id === undefined || method === undefined || ignored.includes(method)) return
    const result = results[method] ?? answer(method, rest.params)
    const reply = refused[method] ? { id, error: { message: refused[method] } } : { id, result }
    queueMicrotask(() => driver.receive(JSON.stringify(reply)))
  }

  const driver = codexAdapter.createDriver(
    {
      write,
      emit: (event) => (event.type === 'model-in-use' ? modelsInUse.push(event.model) : events.push(event)),
      ask(request, withdrawn) {
        asked.push(request)
        return ask(request, withdrawn)
      },
    },
    { folder: '/project', mode: 'ask', env: {}, ...options },
  )
  onTestFinished(driver.dispose)
  await settled()
  return {
    driver,
    events,
    modelsInUse,
    asked,
    sent: (method) => written.filter((message) => message.method === method).map(({ params }) => params),
    replies: () => written.filter(({ method }) => method === undefined),
    async prompt(text) {
      driver.prompt(text)
      await settled()
    },
    async receive(...messages) {
      for (const message of messages) driver.receive(asLine(message))
      await settled()
    },
  }
}
