import { onTestFinished } from 'vitest'
import { acpFormat, createAcpAdapter } from '#adapters/acp/index.ts'
import { denialByUser } from '#core/policy/request.ts'
import { textOf } from '#core/transcript/content.ts'
import { describeStep } from '#core/transcript/describe.ts'
import { record, transcriptOf } from '../../support/transcript.ts'

export const FOLDER = '/tmp/demo-repo'
export const ALLOW = { verdict: 'allow' }
export const DENY = denialByUser()

/** An answer that comes only as an expiry, like a user who is away. */
export const unanswered = (_request, withdrawn) =>
  new Promise((resolve) => {
    if (withdrawn.aborted) resolve({ verdict: 'expired' })
    withdrawn.addEventListener('abort', () => resolve({ verdict: 'expired' }))
  })

/** The driver with a host that keeps a log as a session does. */
export function startDriver({ answer = () => ALLOW, onWrite = () => {}, ...options } = {}) {
  const [log, events, asked, sent] = [[], [], [], []]
  const watchers = new Set()
  const changed = () => {
    for (const watcher of [...watchers]) watcher()
  }
  const until = (read) =>
    new Promise((resolve) => {
      const watcher = () => {
        const value = read()
        if (value && watchers.delete(watcher)) resolve(value)
      }
      watchers.add(watcher)
      watcher()
    })

  const host = {
    write(text) {
      log.push({ stream: 'stdin', text })
      sent.push(JSON.parse(text))
      onWrite(text)
      changed()
    },
    emit(event) {
      events.push(event)
      if (event.type === 'notice') log.push(record(event))
      changed()
    },
    async ask(request, withdrawn) {
      asked.push(request)
      changed()
      const given = await answer(request, withdrawn)
      const { tool, toolCallId } = request
      log.push(record({ type: 'decision', decision: { ...given, by: 'user', tool, toolCallId, summary: '' } }))
      return given
    },
  }
  const adapter = createAcpAdapter({ id: 'any', name: 'Any', command: 'any' })
  const driver = adapter.createDriver(host, { folder: FOLDER, mode: 'ask', env: {}, ...options })
  onTestFinished(driver.dispose)

  const taken = new Set()
  const endings = () => events.filter(({ type }) => type === 'turn-ended' || type === 'failed')

  return {
    driver,
    log,
    asked,
    sent,
    until,
    endings,
    events: (type) => events.filter((event) => event.type === type),
    items: () => transcriptOf(acpFormat, log),

    print(message) {
      const text = typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message })
      log.push({ stream: 'stdout', text, replayed: driver.isReplay(text) })
      driver.receive(text)
      changed()
    },

    /** Resolves with the event that ends the turn. */
    prompt(text) {
      const before = endings().length
      log.push(record({ type: 'prompt', text }))
      driver.prompt(text)
      return until(() => endings()[before])
    },

    /** The driver's next message with this method. */
    async next(method) {
      const message = await until(() => sent.find((each) => each.method === method && !taken.has(each)))
      taken.add(message)
      return message
    },

    replyTo: (id) => until(() => sent.find((each) => each.id === id && !each.method)),
  }
}

function lineOf(item) {
  if (item.kind === 'turn') return `turn ${item.outcome}`
  if (item.kind !== 'step') return `${item.level ?? item.kind}: ${item.text}`
  const { family, subject } = describeStep(item)
  return `${family} ${item.state}${subject && `: ${subject}`}`
}

/** A line for each item. */
export const outline = (items) => items.map(lineOf)
export const stepsIn = (items) => items.filter(({ kind }) => kind === 'step')
export const printed = (step) => textOf(step.observation.content)
