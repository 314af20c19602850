import { expect, test } from 'vitest'
import { PIXEL, PIXEL_URL } from '../../support/pixel.ts'
import { fakeAgent } from './fake-agent.ts'

test('the commands that an agent lists are passed on, and it cannot be steered', async () => {
  const agent = fakeAgent()
  await agent.open()
  agent.update('available_commands_update', { availableCommands: [{ name: 'init', description: 'Set up' }, 7] })
  expect(agent.events('commands')).toContainEqual({
    type: 'commands',
    commands: [{ name: 'init', description: 'Set up' }],
  })
  expect(agent.driver.steer).toBeUndefined()
})

test.each([
  [true, [{ type: 'image', mimeType: 'image/png', data: PIXEL }], []],
  [false, [], [expect.stringContaining('does not take images')]],
])('an agent whose image capability is %s', async (image, blocks, notices) => {
  const agent = fakeAgent()
  agent.driver.prompt('Look', [PIXEL_URL])
  await agent.greet({ loadSession: true, promptCapabilities: { image } })
  await agent.reply('session/new', { sessionId: 's1' })
  expect((await agent.next('session/prompt')).params.prompt).toEqual([{ type: 'text', text: 'Look' }, ...blocks])
  expect(agent.events('notice').map(({ text }) => text)).toEqual(notices)
})
