import { expect, test } from 'vitest'
import { DONE, startAgent } from '../../adapters/conformance/harness.ts'
import { claude, codex, opencode } from '../../adapters/conformance/profiles.ts'
import { serveContract } from '../../support/contract.ts'
import { IS_FULL } from '../../support/full.ts'
import { until } from '../../support/services.ts'

/** A session that has taken two turns, and a fork from the end of the first. */
async function forkAfterFirstTurn(profile) {
  const agent = await startAgent(profile)
  const client = await (await serveContract(agent.owner))()
  const source = await agent.open('ask')
  const itemsOf = async (session, wanted) =>
    (await client.must('itemPage', { session, parent: null, anchor: 'end' })).rows.filter(({ kind }) => kind === wanted)

  async function say(session) {
    const text = agent.prompt(DONE)
    const turns = (await itemsOf(session, 'turn')).length
    await client.must('sendPrompt', { id: crypto.randomUUID(), session, text })
    await until(() => itemsOf(session, 'turn')).toHaveLength(turns + 1)
    expect(await client.must('waitForRest', { session })).toMatchObject({ outcome: 'completed' })
    return text
  }

  const said = [await say(source.id), await say(source.id)]
  const [firstTurn] = await itemsOf(source.id, 'turn')
  const fork = await client.must('forkSession', { session: source.id, turn: firstTurn.id })
  expect((await itemsOf(fork.id, 'user')).map(({ text }) => text)).toEqual([said[0]])
  expect(await itemsOf(fork.id, 'turn')).toMatchObject([{ outcome: 'completed' }])
  const remembered = () =>
    agent
      .heard()
      .prompts.join()
      .match(/Go on\. \[\[script-\d+]]/g)
  return { agent, client, source, fork, said, say, itemsOf, remembered }
}

test.each([claude, codex])(
  'a fork of $type remembers up to its turn, and leaves its source as it was',
  async (profile) => {
    const { agent, client, source, fork, said, say, itemsOf, remembered } = await forkAfterFirstTurn(profile)
    const { nativeId, usage, live } = source.view()
    expect(live.defaultModel).toBe(agent.heard().model)

    const own = await say(fork.id)
    expect(remembered()).toEqual([said[0], own])
    expect(agent.owner.sessions.get(fork.id).value.view().usage.outputTokens).toBe(usage.outputTokens / 2)

    const { checkpoint } = (await itemsOf(fork.id, 'user')).at(-1)
    const restoration = { kind: 'rewind', checkpoint, prompt: own, parts: 'conversation' }
    await client.must('restoreFiles', { session: fork.id, restoration })
    const instead = await say(fork.id)
    expect(remembered()).toEqual([said[0], instead])

    const third = await say(source.id)
    expect(remembered()).toEqual([...said, third])
    const stored = (await agent.owner.store.read('sessions')).value
    expect(stored.find(({ id }) => id === source.id).nativeId).toBe(nativeId)
  },
)

test.runIf(IS_FULL)('an agent that cannot fork has the earlier messages attached to the next one', async () => {
  const { client, fork, said } = await forkAfterFirstTurn(opencode)
  expect(await client.must('loadAttached', { session: fork.id })).toEqual({
    images: [],
    pastes: [`Our conversation before this message:\n\nMe: ${said[0]}\n\nYou: Done.`],
  })
})
