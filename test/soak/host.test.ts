import { test } from 'vitest'
import { makeKills, TIMEOUT_MS, titleOf } from './support/kills.ts'
import { startLocalRig } from './support/local-rig.ts'
import { SCENARIOS } from './support/scenarios.ts'

for (const activity of ['turn', 'import']) {
  test(titleOf('host', activity), { timeout: TIMEOUT_MS }, async () => {
    const rig = await startLocalRig('host')
    await makeKills('host', activity, (kills) => SCENARIOS[activity](rig, kills))
  })
}
