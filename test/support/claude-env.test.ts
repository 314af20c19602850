import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeEnv } from './claude-env.ts'
import { scratchFolder } from './scratch.ts'

test.each([undefined, { mcpServers: {} }])('a test’s home with the state %j is past Claude’s onboarding', (state) => {
  const home = scratchFolder()
  const file = join(home, '.claude.json')
  if (state) writeFileSync(file, JSON.stringify(state))
  claudeEnv(home, 'http://127.0.0.1:1')
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ ...state, hasCompletedOnboarding: true })
})
