import { describe, expect, test } from 'vitest'
import { changesHandlers } from '#main/host/api/changes.ts'
import { prepareProgram } from '#main/host/sessions/handoff/program.ts'
import { DONE, startAgent } from '../../adapters/conformance/harness.ts'
import { claude, codex } from '../../adapters/conformance/profiles.ts'
import { IS_FULL } from '../../support/full.ts'
import { until } from '../../support/services.ts'

async function setUp(profile) {
  const agent = await startAgent(profile)
  const session = await agent.open('ask')
  const api = changesHandlers(agent.owner)
  const restore = async (restoration) =>
    expect(await api.restoreFiles({ session: session.id, restoration })).toMatchObject({ ok: true })
  const checkpointOf = (text) => session.itemsOf('user').find((item) => item.text === text).checkpoint
  return {
    agent,
    session,
    /** Takes a turn, and gives its prompt. */
    async say() {
      const sent = session.send(DONE)
      expect(await sent.ended()).toMatchObject({ outcome: 'completed' })
      return sent.text
    },
    remembered: () =>
      agent
        .heard()
        .prompts.join()
        .match(/Go on\. \[\[script-\d+]]/g),
    rewind: (text) => restore({ kind: 'rewind', checkpoint: checkpointOf(text), prompt: text, parts: 'conversation' }),
    undo: () =>
      restore({
        kind: 'undo',
        checkpoint: session.items().findLast((item) => item.checkpoint && item.kind !== 'user').checkpoint,
      }),
  }
}

describe.each([claude, codex])('$type', (profile) => {
  test('a rewind forks the conversation, and undo returns to the original', async () => {
    const { agent, session, say, remembered, rewind, undo } = await setUp(profile)
    const [first, second] = [await say(), await say()]
    const original = session.view().nativeId
    const spent = session.view().usage.outputTokens

    await rewind(second)
    expect(await prepareProgram(agent.owner, session.view(), 'conversation')).toMatchObject({
      error: expect.stringContaining('Send it first'),
    })
    const edited = await say()
    expect(remembered()).toEqual([first, edited])
    expect(session.view().nativeId).not.toBe(original)
    expect(session.view().usage.outputTokens, 'what was copied is not counted again').toBe(spent * 1.5)

    await undo()
    const third = await say()
    expect(remembered()).toEqual([first, second, third])
    expect(session.view().nativeId).toBe(original)

    await rewind(first)
    const fresh = await say()
    expect(remembered()).toEqual([fresh])
  })

  test.runIf(IS_FULL)('it forks after a stopped turn, and on either side of a compaction', async () => {
    const { session, say, remembered, rewind } = await setUp(profile)
    const stopped = session.send(profile.shell('touch a'), DONE)
    await stopped.asked()
    session.stop()
    // The session is idle a moment before the end of its turn is stored, and the next turn's end is found by counting.
    await stopped.ended()
    await until(session.status).toBe('idle')
    const second = await say()
    session.submit('/compact')
    await until(() => session.itemsOf('turn').length === 3 && session.status()).toBe('idle')
    const third = await say()

    await rewind(third)
    const instead = await say()
    expect(remembered()).toContain(instead)
    expect(remembered()).not.toContain(third)

    await rewind(second)
    const edited = await say()
    expect(remembered()).toEqual([stopped.text, edited])
  })
})
