import { expect, test } from 'vitest'
import { HIDDEN_VALUE, withHiddenValues, withStoredValues } from '#core/hidden-values.ts'

const stored = { args: ['-v'], env: { KEY: 'dummy-secret', OLD: 'x', EDITED: 'y' } }

test('the window gets the names of variables, and saves around their values', () => {
  const shown = withHiddenValues({ agents: { one: stored, two: {} } }).agents
  expect(shown).toEqual({
    one: { args: ['-v'], env: { KEY: HIDDEN_VALUE, OLD: HIDDEN_VALUE, EDITED: HIDDEN_VALUE } },
    two: {},
  })
  const saved = withStoredValues({ env: { KEY: HIDDEN_VALUE, EDITED: 'z', NEW: '1' } }, stored)
  expect(saved.value).toEqual({ env: { KEY: 'dummy-secret', EDITED: 'z', NEW: '1' } })
})

test.each([{ RENAMED: HIDDEN_VALUE }, { KEY: `${HIDDEN_VALUE}:more` }])(
  '%j would lose a value, and is refused',
  (env) => {
    expect(withStoredValues({ env }, stored).error).toContain(`Type the whole value of ${Object.keys(env)[0]}.`)
  },
)
