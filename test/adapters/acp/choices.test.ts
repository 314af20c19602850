import { expect, test } from 'vitest'
import { busyAgent, fakeAgent } from './fake-agent.ts'
import { linesOf } from './replay.ts'

const [gemini, opencode] = ['gemini', 'opencode'].map((agent) => JSON.parse(linesOf(`${agent}/hello.jsonl`)[1]).result)
const inMode = (currentModeId) => ({ ...gemini, modes: { ...gemini.modes, currentModeId } })

test('the chosen mode and model are set before the first prompt, and can be set back', async () => {
  const agent = fakeAgent({ mode: 'plan', model: 'auto' })
  void agent.prompt('Go')
  await agent.open(gemini)
  expect(await agent.reply('session/set_mode')).toMatchObject({ modeId: 'plan' })
  expect(agent.methods()).not.toContain('session/prompt')
  expect(await agent.reply('session/set_model')).toMatchObject({ modelId: 'auto' })
  await agent.prompted()

  agent.driver.setMode('auto')
  agent.driver.setModel(undefined)
  expect(await agent.reply('session/set_mode')).toMatchObject({ modeId: 'default' })
  expect(await agent.reply('session/set_model')).toMatchObject({ modelId: 'gemini-2.5-pro' })
})

test('config options serve as modes and models', async () => {
  const agent = await busyAgent({}, opencode)
  const haiku = 'anthropic/claude-haiku-4-5'
  expect(agent.events('models')[0].models).toContainEqual({ id: haiku, name: 'Anthropic/Claude Haiku 4.5 (latest)' })
  agent.driver.setMode('plan')
  agent.driver.setModel(haiku)
  expect(await agent.reply('session/set_config_option')).toMatchObject({ configId: 'mode', value: 'plan' })
  expect(await agent.reply('session/set_config_option')).toMatchObject({ configId: 'model', value: haiku })
})

test('grouped models that come later are listed', async () => {
  const agent = await busyAgent()
  const options = [{ group: 'g', name: 'G', options: [{ value: 'a', name: 'A' }] }]
  agent.update('config_option_update', { configOptions: [{ id: 'm', category: 'model', currentValue: 'a', options }] })
  expect(agent.events('models')).toEqual([{ type: 'models', models: [{ id: 'a', name: 'A' }] }])
})

test.for(['yolo', 'autoEdit', 'plan'])('an agent that opens in %s is made to ask, even for auto', async (current) => {
  const agent = fakeAgent({ mode: 'auto' })
  void agent.prompt('Go')
  await agent.open(inMode(current))
  expect(await agent.reply('session/set_mode')).toMatchObject({ modeId: 'default' })
})

test('an agent with no plan mode stays as it is', async () => {
  const modes = { currentModeId: 'code', availableModes: [{ id: 'code' }, { id: 'yolo' }] }
  expect((await busyAgent({ mode: 'plan' }, { modes })).methods()).toEqual([
    'initialize',
    'session/new',
    'session/prompt',
  ])
})

test('an agent that starts planning is followed, and one that stops asking is put back', async () => {
  const agent = await busyAgent({}, gemini)
  agent.update('current_mode_update', { currentModeId: 'plan' })
  expect(agent.events('planning')).toHaveLength(1)
  agent.update('current_mode_update', { currentModeId: 'yolo' })
  expect(await agent.reply('session/set_mode')).toMatchObject({ modeId: 'plan' })
})

test('a refused model is reported once, and the prompts still go', async () => {
  const agent = fakeAgent({ model: 'gone' })
  void agent.prompt('Go')
  await agent.open(gemini)
  await agent.refuse('session/set_model', { code: -32602, message: 'No such model' })
  ;(await agent.prompted()).end()
  void agent.prompt('Again')
  await agent.prompted()
  expect(agent.events('notice').map(({ text }) => text)).toEqual(['The agent did not change its model. No such model'])
})
