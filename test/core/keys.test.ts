import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { COMMANDS, commandsWith } from '#core/commands.ts'
import { parseChord } from '#core/keys.ts'
import { parseSettings } from '#main/system/settings/parse.ts'

const keysOf = (own, id, isMac = false) => commandsWith(own, isMac).find((command) => command.id === id).keys

test.each([
  ['Mod+T', 'Mod+T'],
  [' shift + CMD + t ', 'Mod+Shift+T'],
  ['control-option-arrowup', 'Ctrl+Alt+Up'],
  ['Ctrl Shift P', 'Ctrl+Shift+P'],
  ['Mod+-', 'Mod+-'],
  ['Mod++', 'Mod++'],
  ['f5', 'F5'],
  ['escape', 'Esc'],
])('“%s” is read as %s', (typed, chord) => {
  expect(parseChord(typed)).toEqual({ ok: true, value: chord })
})

test.each([
  ['Mod+Banana', /“Banana” is no key/],
  ['Hyper+T', /“Hyper” is not Mod/],
  ['Mod+K Mod+S', /“K” is not Mod/],
  ['Shift+T', /needed for typing/],
  ['Enter', /needed for typing/],
])('“%s” is refused', (typed, message) => {
  expect(parseChord(typed).error).toMatch(message)
})

test('any text is refused, or read as a chord that reads the same again', async () => {
  const part = fc.constantFrom('mod', 'Ctrl', 'alt', 'SHIFT', '+', '-', ' ', 't', 'F3', 'up', 'é', '\\')
  const typed = fc.array(part, { maxLength: 7 }).map((parts) => parts.join(''))
  const isStable = (text) => {
    const parsed = parseChord(text)
    if (parsed.ok) expect(parseChord(parsed.value)).toEqual(parsed)
  }
  await fc.assert(fc.property(typed, isStable), { seed: 1, numRuns: 2000 })
})

test.each([false, true])('the usual keys are well spelled, and no two commands share any (macOS: %s)', (isMac) => {
  const all = commandsWith({}, isMac).flatMap(({ keys }) => keys ?? [])
  expect(all).toHaveLength(COMMANDS.filter(({ keys }) => keys).length)
  expect([...new Set(all.map((keys) => parseChord(keys).value))]).toEqual(all)
})

test('the user’s keys replace a command’s own, and are taken from the command that had them', () => {
  const { keys } = parseSettings('{ "Keys": { "BOARD": "ctrl+n", "inbox": "" } }').value.settings
  expect(['board', 'newSession', 'inbox'].map((id) => keysOf(keys, id))).toEqual(['Mod+N', undefined, undefined])
  expect(['board', 'newSession'].map((id) => keysOf(keys, id, true))).toEqual(['Ctrl+N', 'Mod+N'])
})

test('a setting that cannot work is named', () => {
  expect(parseSettings('{ "keys": { "bord": "Mod+T" } }').value.warnings.join()).toMatch(/keys\.bord/)
  expect(parseSettings('{ "keys": { "board": "T" } }').error).toMatch(/^keys\.board: “T” is needed for typing/)
  expect(parseSettings('{ "keys": { "board": "Mod+T", "inbox": "mod+t" } }').error).toMatch(/has Mod\+T too/)
})
