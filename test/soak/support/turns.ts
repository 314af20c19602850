import assert from 'node:assert/strict'
import { setTimeout as delay } from 'node:timers/promises'
import { waitFor } from './kills.ts'
import { AGENT, RELAY } from './rig.ts'
import { readItems } from './shown.ts'

const WORDS = 20

const wordsIn = (items) => items.flatMap(({ kind, text }) => (kind === 'assistant' && text.match(/w\d+t\d{13}/g)) || [])

/** One turn that leaves a process running, asks for a command and streams, and a message that waits behind it. */
const promptsOf = (round) => [
  { id: `${round}a`, text: `note=got-${round}a sleeper run=ran-${round} stream=${WORDS}@70 note=ended-${round}a` },
  { id: `${round}b`, text: `note=got-${round}b stream=1@1000 note=ended-${round}b` },
]

/** Kills in the turns of one session of the streaming agent. */
export async function killInTurns(rig, kills, session) {
  const { random } = kills
  const view = () => rig.shown.sessions.get(session)
  const send = (prompt) => rig.call('sendPrompt', { session, ...prompt })
  const sent = []
  /** The last item of the round before. */
  let last = null

  /** The same answer goes again until the request has gone, as from a client that cannot tell whether it came. */
  async function allow() {
    await rig.look()
    const [{ id } = {}] = view()?.approvals ?? []
    if (id) void rig.call('answer', { id: `to-${id}`, session, approval: id, reply: { verdict: 'allow' } })
    return id
  }

  async function readRound() {
    const items = await readItems(rig, session, last)
    return items.slice(items.findIndex(({ id }) => id === last) + 1)
  }

  /** Gives whether it landed in the first turn. A late one may cut the second short. */
  async function kill(round, prompts, taken) {
    const landmarks = {
      'as it is sent': () => true,
      'once it is taken': () => taken.has(prompts[0]),
      'as the agent gets it': () => rig.timesNoted(`got-${round}a`),
      'as a request is answered': (asked) => asked || rig.timesNoted(`ran-${round}`),
      'as the command runs': () => rig.timesNoted(`ran-${round}`),
      'while it streams': () => rig.timesNoted(`ran-${round}`),
    }
    const moment = random.pick(Object.keys(landmarks))
    const longestMs = moment === 'while it streams' ? 80 : random.pick([0, 0, 5, 30])
    const pauseMs = random.next() * longestMs
    kills.begin(moment)
    await waitFor('the moment', async () => landmarks[moment](await allow()) && rig.hasVictim(), 1)
    if (pauseMs > 0) await delay(pauseMs)
    await rig.look()
    const isInside = rig.kill() && rig.timesNoted(`ended-${round}a`) === 0
    kills.end(isInside)
    await rig.recover()
    return isInside
  }

  async function finish(prompts, taken) {
    // Only those that the client has no answer for. One that was taken has to be there.
    if (!kills.isOfClient) await rig.must('releaseQueue', { session })
    for (const prompt of prompts) if (!taken.has(prompt)) assert.equal((await send(prompt)).error, undefined)
    let items = []
    await waitFor(
      () => `both turns to end, with ${JSON.stringify({ view: view(), items })}`,
      async () => {
        await allow()
        const { status, queue } = view()
        if (kills.isOfClient) assert.notEqual(status, 'failed')
        else if (queue.some(({ held }) => held)) await rig.must('releaseQueue', { session })
        if ((status !== 'idle' && status !== 'failed') || queue.length > 0) return false
        items = await readRound()
        return items.filter(({ kind }) => kind === 'turn').length >= prompts.length
      },
    )
    return items
  }

  function check(round, prompts, items, wasInside) {
    const of = (wanted) => items.filter(({ kind }) => kind === wanted)
    assert.deepEqual(
      of('user').map(({ text }) => text),
      prompts.map(({ text }) => text),
    )
    const [cut, next, ...others] = of('turn').map(({ outcome }) => outcome)
    assert.deepEqual(others, [])
    if (wasInside || kills.isOfClient) assert.equal(next, 'completed')
    if (next === 'completed') assert.equal(rig.timesNoted(`ended-${round}b`), 1)
    if (kills.isOfClient) assert.equal(cut, 'completed')
    if (cut === 'completed' && next === 'completed')
      assert.deepEqual([wordsIn(items).length, rig.timesNoted(`ran-${round}`)], [WORDS + 1, 1])
    if (rig.timesNoted(`ran-${round}`))
      assert.equal(of('step')[0]?.decision?.verdict, 'allow', 'A command ran, and its approval is not stored.')
  }

  for (let round = 1; !kills.areDone(); round++) {
    const prompts = promptsOf(round)
    // Some kills are to fall while the agent starts.
    if (random.next() < 0.15) {
      await rig.must('stop', { session })
      await rig.expectOnly()
    }
    const taken = new Set()
    for (const prompt of prompts) void send(prompt).then(({ ok }) => ok && taken.add(prompt))
    const wasInside = await kill(round, prompts, taken)
    await rig.shown.check(rig)

    const items = await finish(prompts, taken)
    for (const word of [`got-${round}a`, `got-${round}b`, `ran-${round}`])
      assert(rig.timesNoted(word) <= 1, `${word} happened twice.`)
    check(round, prompts, items, wasInside)
    await rig.expectOnScreen(wordsIn(items).at(-1))
    await rig.expectOnly(RELAY, AGENT)
    // The next round would find either if it were taken again.
    for (const prompt of prompts) await send(prompt)
    sent.push(...prompts.map(({ text }) => text))
    last = items.at(-1).id
  }

  const all = await readItems(rig, session)
  assert.deepEqual(
    all.flatMap(({ kind, text }) => (kind === 'user' ? text : [])),
    sent,
  )
  assert.equal(new Set(wordsIn(all)).size, wordsIn(all).length)
  await rig.shown.check(rig)
  assert(rig.shown.checked() > 0, 'The client was shown nothing.')
  await rig.expectSound()
}
