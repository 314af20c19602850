import { test } from 'vitest'
import { startFarRig } from './support/far-rig.ts'
import { makeKills, TIMEOUT_MS, titleOf } from './support/kills.ts'
import { SCENARIOS } from './support/scenarios.ts'

for (const [activity, transport] of Object.entries({ turn: 'command', merge: 'ssh', import: 'ssh' })) {
  test(titleOf('link', activity), { timeout: TIMEOUT_MS }, async () => {
    const rig = await startFarRig(transport)
    await makeKills('link', activity, (kills) => SCENARIOS[activity](rig, kills))
  })
}
