// @vitest-environment happy-dom
import { getDefaultStore } from 'jotai'
import { expect, test } from 'vitest'
import { bootedAppAtom } from '#renderer/state/app.ts'
import { commandOf } from '#renderer/state/keys.ts'

test.each([
  ['ctrl', '`', 'Backquote', 'terminal'],
  ['ctrl', 'ö', 'Backquote', 'terminal'],
  ['ctrl', '<', 'Backquote', 'terminal'],
  ['ctrl', 'т', 'KeyN', 'newSession'],
  ['ctrl', 'n', 'KeyL', 'newSession'],
  ['ctrl shift', 'N', 'KeyN', 'newWindow'],
  ['ctrl shift', '/', 'Digit7', 'shortcuts'],
  ['ctrl shift', '}', 'BracketRight', 'pin'],
  ['ctrl', 'Tab', 'Tab', 'lastSession'],
  ['', 'Escape', 'Escape', 'stop'],
  ['ctrl alt', 'n', 'KeyN', undefined],
  ['', 'n', 'KeyN', undefined],
])('%s %s (%s) is the command %s', (held, key, code, command) => {
  getDefaultStore().set(bootedAppAtom, { settings: { keys: { pin: 'Ctrl+Shift+]' } } })
  const flags = ['ctrl', 'shift', 'alt', 'meta'].map((name) => [`${name}Key`, held.includes(name)])
  expect(commandOf({ key, code, ...Object.fromEntries(flags) })).toBe(command)
})
