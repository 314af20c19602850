import { expect, test } from 'vitest'
import { commandProgram } from '#main/host/sessions/artifacts/command-program.ts'

test('a command gets the user’s variables, which its project may need, but not the builder’s own key', async () => {
  const vendors = { OPENAI_API_KEY: 'dummy', OPENROUTER_API_KEY: 'dummy' }
  const { env } = (await commandProgram('true', async () => [])({ ...vendors, SIGNALBOX_BUILDER_KEY: 'dummy' })).value
  expect(env).toMatchObject(vendors)
  expect(env).not.toHaveProperty('SIGNALBOX_BUILDER_KEY')
})
