import { test } from 'vitest'
import { makeKills, TIMEOUT_MS, titleOf } from './support/kills.ts'
import { startLocalRig } from './support/local-rig.ts'
import { SCENARIOS } from './support/scenarios.ts'

for (const victim of ['relay', 'agent']) {
  test(titleOf(victim, 'turn'), { timeout: TIMEOUT_MS }, async () => {
    const rig = await startLocalRig(victim)
    await makeKills(victim, 'turn', (kills) => SCENARIOS.turn(rig, kills))
  })
}
