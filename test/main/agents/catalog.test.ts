import { expect, test } from 'vitest'
import { startOwner } from '../../support/services.ts'

test('an agent with neither a command nor a known type is reported', async () => {
  const { catalog } = await startOwner({ agents: { claude: { path: '/opt/claude' } } })
  expect(catalog.problem()).toMatch(/“claude” .*command.*claude_local/)
})
