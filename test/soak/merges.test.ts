import { test } from 'vitest'
import { makeKills, TIMEOUT_MS, titleOf } from './support/kills.ts'
import { startLocalRig } from './support/local-rig.ts'
import { SCENARIOS } from './support/scenarios.ts'

for (const victim of ['host', 'relay', 'agent']) {
  test(titleOf(victim, 'merge'), { timeout: TIMEOUT_MS }, async () => {
    const rig = await startLocalRig(victim)
    await makeKills(victim, 'merge', (kills) => SCENARIOS.merge(rig, kills))
  })
}
