import { expect, test } from 'vitest'
import { makeKills, TIMEOUT_MS, titleOf } from './support/kills.ts'
import { startLocalRig } from './support/local-rig.ts'
import { SCENARIOS } from './support/scenarios.ts'

for (const victim of ['host', 'relay', 'agent']) {
  test(titleOf(victim, 'confined turn'), { timeout: TIMEOUT_MS }, async () => {
    const rig = await startLocalRig(victim, { isConfined: true })
    await makeKills(victim, 'confined turn', (kills) => SCENARIOS.turn(rig, kills))
    const [{ id: session }] = await rig.listSessions()
    await rig.must('sendPrompt', { session, id: 'last', text: 'say=done' })
    await expect.poll(rig.listSessions).toMatchObject([{ live: { confined: true } }])
  })
}
