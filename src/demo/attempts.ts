import { DEMO_PROMPTS } from '#core/demo.ts'
import { GROUPED, MONEY } from './specs.ts'
import type { Step } from './step.ts'

// Two attempts at one task. The hasty one loses the cents of a round amount, which the project's check finds.

export type AttemptScene = 'hasty' | 'careful' | 'repair'

const WITHOUT_CENTS = ".toLocaleString('en-US')"
const TESTS = 'test/money.test.js'
const NEW_TEST = `

test('thousands are separated', () => {
  assert.equal(format(123450), '$1,234.50')
})
`
const OR_GIVE_UP = { failed: 'notBuilt', denied: 'notBuilt' } as const

export const ATTEMPT_SCENES: Record<AttemptScene, Step<'notBuilt'>[]> = {
  hasty: [
    { do: 'read', path: MONEY, if: OR_GIVE_UP },
    { do: 'edit', path: MONEY, from: '.toFixed(2)', to: WITHOUT_CENTS, if: OR_GIVE_UP },
    { do: 'say', text: '`format()` now leaves the separators to `toLocaleString`. It is a change of one line.' },
  ],
  careful: [
    { do: 'read', path: MONEY, if: OR_GIVE_UP },
    { do: 'read', path: TESTS, if: OR_GIVE_UP },
    { do: 'think', text: 'Left to itself, toLocaleString drops the zeros of $5.00.' },
    { do: 'edit', path: MONEY, from: '.toFixed(2)', to: GROUPED, if: OR_GIVE_UP },
    { do: 'edit', path: TESTS, from: /\s*$/, to: NEW_TEST, if: OR_GIVE_UP },
    { do: 'say', text: '`format()` now writes $1,234.50, and always keeps both digits of the cents. I added a test.' },
  ],
  repair: [
    { do: 'edit', path: MONEY, from: WITHOUT_CENTS, to: GROUPED, if: OR_GIVE_UP },
    { do: 'say', text: 'I had lost the cents of a round amount. `format()` now always keeps both digits.' },
  ],
}

export function attemptSceneFor(prompt: string, model: string): AttemptScene | undefined {
  if (prompt === DEMO_PROMPTS.attempts) return model === 'hasty' ? 'hasty' : 'careful'
  return prompt.startsWith('The check `') ? 'repair' : undefined
}
