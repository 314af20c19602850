import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from '../e2e/support/machine.ts'
import { compare, limit, median, percentile, report } from './support/figures.ts'
import { installProbe, takeSamples, watchDeltas, watchKeys } from './support/page-probes.ts'
import { processorMsDuring } from './support/usage.ts'

const FRAME_MS = 1000 / 60
const DELTAS = 400
/** Slower than the frames and out of step with them, so that each delta is drawn alone and meets any phase. */
const DELTAS_PER_SECOND = 37
/** What comes before the deltas comes in one burst, and its code is coloured for some seconds after. */
const SETTLE_MS = 12_000
const KEYS = 400
const KEY_MS = 47
const TYPING_RUNS = 5
const IDLE_MS = 20_000

async function open(machine) {
  machine.streamingAgent()
  const box = await machine.launch(machine.folder, '--agent', 'streaming')
  await expect(box.composer).toBeVisible()
  await installProbe(box.page)
  const { sessions } = box
  const [{ id: shown }] = await sessions()
  return {
    ...box,
    shown,
    pid: box.app.process().pid,
    rest: () => expect.poll(async () => (await sessions()).every(({ status }) => status === 'idle')).toBe(true),
    prompt: (session, text) => box.call('sendPrompt', { id: crypto.randomUUID(), session, text }),
    async addSessions(count) {
      const add = () => box.call('createSession', { agent: 'streaming', folder: machine.folder })
      return (await Promise.all(Array.from({ length: count }, add))).map(({ id }) => id)
    },
  }
}

test('one delta, from the agent’s write to the screen', async ({ machine }) => {
  const box = await open(machine)
  await watchDeltas(box.page)

  async function measure(before) {
    await box.prompt(box.shown, `${before} wait=${SETTLE_MS} stream=${DELTAS + 100}@${DELTAS_PER_SECOND}`)
    const sampled = (count) =>
      box.page.waitForFunction((count) => probe.deltas.length >= count, count, { polling: 250 })
    await sampled(20)
    await takeSamples(box.page, 'deltas')
    let delays = []
    const used = await processorMsDuring(box.pid, async () => {
      await sampled(DELTAS)
      delays = await takeSamples(box.page, 'deltas')
    })
    await box.rest()
    await takeSamples(box.page, 'deltas')
    return { delays, used: used / delays.length }
  }

  await measure('items=20')
  const start = await measure('items=20')
  const long = await measure('fill=200000')
  await box.prompt(box.shown, 'items=50000')
  await box.rest()
  const late = await measure('items=20')

  limit('Delta to screen, p95', percentile(start.delays, 0.95), { unit: 'ms', atMost: 3 * FRAME_MS })
  for (const [when, { delays, used }] of Object.entries({
    'after 50,000 items': late,
    '200 kB into a message': long,
  })) {
    const against = { unit: 'ms', of: 'at the start', atMost: 1.5 }
    compare(`Delta ${when}: median delay`, median(delays), { ...against, baseline: median(start.delays) })
    compare(`Delta ${when}: processor time`, used, { ...against, baseline: start.used })
  }
})

test('typing and scrolling beside eight streaming sessions', async ({ machine }) => {
  const box = await open(machine)
  const devtools = await box.page.context().newCDPSession(box.page)
  await box.prompt(box.shown, 'items=400')
  await box.rest()
  await watchKeys(box.page)
  await box.composer.focus()

  /** Each key is stamped here, so any wait in main is part of its delay. */
  async function typeAndScroll() {
    const sent = []
    for (let key = 0; key < KEYS; key++) {
      const text = key % 7 ? 'a' : ' '
      sent.push(
        devtools.send('Input.dispatchKeyEvent', { type: 'keyDown', text, key: text, timestamp: Date.now() / 1000 }),
      )
      // A second of scrolling up, a second back down, and a second of following the output.
      const deltaY = [-40, 400, 0][Math.floor(key / 20) % 3]
      if (deltaY)
        sent.push(devtools.send('Input.dispatchMouseEvent', { type: 'mouseWheel', x: 700, y: 300, deltaX: 0, deltaY }))
      await delay(KEY_MS)
    }
    await Promise.all(sent)
    await box.page.waitForFunction((count) => probe.keys.length >= count, KEYS)
    await box.composer.fill('')
    return takeSamples(box.page, 'keys')
  }

  async function measure(sessions) {
    for (const session of sessions) await box.prompt(session, 'stream=1000000@200')
    await delay(3000)
    await box.page.evaluate(() => Object.assign(probe, { longestTask: 0, keys: [] }))
    await box.app.evaluate(() => {
      globalThis.delays = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 5 })
      delays.enable()
    })
    const p99 = percentile(await typeAndScroll(), 0.99)
    const main = await box.app.evaluate(() => delays.disable() && delays.max / 1e6)
    const page = await box.page.evaluate(() => probe.longestTask)
    for (const session of sessions) await box.call('stop', { session })
    await box.rest()
    return { p99, main, page }
  }

  const others = await box.addSessions(7)
  const runs = []
  for (let run = 0; run < TYPING_RUNS; run++) {
    runs.push({ one: await measure([box.shown]), eight: await measure([box.shown, ...others]) })
  }
  const ratioOf = (run) => run.eight.p99 / run.one.p99
  const [{ one, eight }] = runs.toSorted((a, b) => ratioOf(b) - ratioOf(a))
  compare('Key to paint beside eight streams, p99, the worst of five runs', eight.p99, {
    unit: 'ms',
    baseline: one.p99,
    of: 'beside one',
    atMost: 1.5,
  })
  report('… the median run', median(runs.map(ratioOf)), '×')
  report('… longest task in the page (0 if under 50 ms)', eight.page, 'ms')
  report('… longest stall in main', eight.main, 'ms')
})

test('idle, with eight sessions open', async ({ machine }) => {
  const box = await open(machine)
  for (const session of [box.shown, ...(await box.addSessions(7))]) await box.prompt(session, 'items=200')
  await box.rest()
  await box.composer.focus()
  // Each process collects its garbage a few times in the minute after its last work.
  await delay(3 * IDLE_MS)
  const used = await processorMsDuring(box.pid, () => delay(IDLE_MS))
  limit('Idle, eight sessions and their agents', (100 * used) / IDLE_MS, { unit: '% of a core', atMost: 1 })
})
