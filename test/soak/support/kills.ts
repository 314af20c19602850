// How many kills the full run makes, and the bookkeeping of one kind. Playwright loads this too, so it needs no vitest.

import assert from 'node:assert/strict'
import { setTimeout as delay } from 'node:timers/promises'
import { createRandom } from '../../support/workload/random.ts'

/** Of a thousand. Only the host migrates, and an import has neither a relay nor an agent. */
const SHARES = {
  host: { turn: 160, 'confined turn': 40, merge: 100, import: 80, migration: 100 },
  relay: { turn: 100, 'confined turn': 40, merge: 30 },
  agent: { turn: 100, 'confined turn': 40, merge: 30 },
  link: { turn: 70, merge: 20, import: 20 },
  window: { turn: 40, merge: 15, import: 15 },
}
const KILLS = Number(process.env.SIGNALBOX_TEST_KILLS ?? 1000)
const SEED = Number(process.env.SIGNALBOX_TEST_SEED ?? 1)
assert(KILLS > 0 && Number.isInteger(SEED), 'SIGNALBOX_TEST_KILLS and SIGNALBOX_TEST_SEED take whole numbers.')

/** Only a failing test uses these up. */
const WAIT_MS = 45_000
export const TIMEOUT_MS = 60_000 + KILLS * 2000

const countOf = (victim, activity) => Math.ceil((SHARES[victim][activity] * KILLS) / 1000)
export const titleOf = (victim, activity) => `${countOf(victim, activity)} kills of the ${victim} in mid-${activity}`

/** Gives the first value of `read` that is truthy. */
export async function waitFor(what, read, everyMs = 10) {
  const deadline = performance.now() + WAIT_MS
  for (;;) {
    const value = await read()
    if (value) return value
    assert(performance.now() < deadline, `Waited in vain for ${typeof what === 'function' ? what() : what}.`)
    await delay(everyMs)
  }
}

/** Runs `scenario`, which goes on until it has landed all of its kills. One that misses the activity does not count. */
export async function makeKills(victim, activity, scenario) {
  const wanted = countOf(victim, activity)
  const kinds = Object.entries(SHARES).flatMap(([who, shares]) => Object.keys(shares).map((what) => who + what))
  const random = createRandom(SEED * kinds.length + kinds.indexOf(victim + activity))
  const landed = {}
  let count = 0
  let number = 0
  let moment = 'none'
  let stretch = 1

  const kills = {
    random,
    victim,
    /** The work outlives a client, and needs nothing done to go on. */
    isOfClient: victim === 'link' || victim === 'window',
    areDone: () => count >= wanted,
    begin(at) {
      number++
      moment = at
      assert(number <= 3 * wanted + 20, `Only ${count} kills have landed inside the activity.`)
    },
    /** Waits for a part of the activity's length. That depends on the machine, so the guess follows the misses. */
    pause: (guessMs) => delay(random.next() * guessMs * stretch),
    end(isInside) {
      stretch *= isInside ? 1.04 : 0.8
      if (!isInside) return
      count++
      landed[moment] = (landed[moment] ?? 0) + 1
    },
  }
  try {
    await scenario(kills)
  } catch (error) {
    const where = `Seed ${SEED}, kill ${number} of the ${victim} in mid-${activity} (${moment})`
    throw new Error(`${where}: ${error.message}`, { cause: error })
  }
  assert.equal(count, wanted)
  const moments = Object.entries(landed).map(([at, times]) => `${times} ${at}`)
  console.log(`${victim}, ${activity}: ${count} of ${number} kills landed (${moments.join(', ')}). Seed ${SEED}.`)
}
