import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hostOperations } from '#core/contract/contract.ts'
import { findShell, heldCommand, reportedCode } from '#main/host/sessions/terminals/command.ts'
import { parseProc, parsePs } from '#main/host/sessions/terminals/foreground.ts'
import { actionOf } from '#renderer/features/terminal/keys.ts'
import { scratchFolder, writeScript } from '../processes/harness.ts'

const system = (platform, ...files) => ({
  platform,
  isProgram: async (file) => files.includes(file),
  readText: async () => '',
})

test('Windows takes the newest PowerShell, then cmd.exe, with no wrapper', async () => {
  const env = { Path: 'C:\\Old;C:\\Program Files\\New', COMSPEC: 'C:\\Windows\\cmd.exe' }
  const all = ['C:\\Program Files\\New\\pwsh.exe', 'C:\\Old\\powershell.exe', 'C:\\Windows\\cmd.exe']
  const chosen = async (from) => (await findShell(env, system('win32', ...all.slice(from)))).value.executable
  expect(await chosen(0)).toEqual({ file: all[0], args: ['-NoLogo'] })
  expect(await chosen(1)).toEqual({ file: all[1], args: ['-NoLogo'] })
  expect(heldCommand(await chosen(2), 'id', 'win32')).toEqual({ file: all[2], args: [] })
})

test('macOS gets a login shell with a UTF-8 locale and none of the app’s variables', async () => {
  const folder = scratchFolder()
  const zsh = writeScript(join(folder, 'zsh'), '')
  const found = await findShell({ SHELL: zsh, ELECTRON_RUN_AS_NODE: '1' }, system('darwin'))
  expect(found.value).toEqual({
    executable: { file: zsh, args: ['-l'] },
    env: { SHELL: zsh, LANG: 'en_US.UTF-8' },
  })
  const fish = join(folder, 'fish')
  expect((await findShell({ SHELL: fish }, system('darwin'))).error).toContain(`${fish}, is missing`)
})

test('only the run’s own report is an exit', () => {
  expect(['id;3', 'other;3', 'notify;title;body'].map((data) => reportedCode(data, 'id'))).toEqual([
    3,
    undefined,
    undefined,
  ])
})

test('the foreground job is read from /proc and from ps', () => {
  const job = { parent: 7, foreground: 42, command: 'npm run dev' }
  expect(parseProc('42 (a) b) S 7 42 5 34816 42 0', 'npm\0run\0dev\0\0')).toEqual(job)
  expect(parsePs('    7    42 npm run dev\n')).toEqual(job)
})

test.each([
  ['ctrl shift', 'C', 'KeyC', 'copy', undefined],
  ['ctrl shift', 'М', 'KeyV', 'paste', undefined],
  ['ctrl shift', 'F', 'KeyY', 'find', undefined],
  ['meta', 'c', 'KeyC', undefined, 'copy'],
  ['meta', 'v', 'KeyV', undefined, 'paste'],
  ['meta', 'f', 'KeyF', undefined, 'find'],
  ['ctrl', 'c', 'KeyC', undefined, undefined],
  ['ctrl', 'f', 'KeyF', undefined, undefined],
  ['ctrl', '3', 'Digit3', 'app', undefined],
  ['ctrl alt', '²', 'Digit2', undefined, undefined],
  ['shift', 'Enter', 'Enter', 'send', 'send'],
])('%s %s (%s) is %s, and %s on macOS', (held, key, code, elsewhere, mac) => {
  const flags = ['ctrl', 'shift', 'alt', 'meta'].map((name) => [`${name}Key`, held.includes(name)])
  const event = { key, code, ...Object.fromEntries(flags) }
  expect([actionOf(event, false)?.type, actionOf(event, true)?.type]).toEqual([elsewhere, mac])
})

test('sizes, input and colours are bounded at the border', () => {
  const passes = (name, input) => hostOperations[name].input.safeParse(input).success
  const sized = (cols) => passes('resizeTerminal', { terminal: 'a', size: { cols, rows: 10 } })
  expect([80, 0, 1.5, 1e6].map(sized)).toEqual([true, false, false, false])
  const written = (chars) => passes('writeTerminal', { terminal: 'a', text: 'x'.repeat(chars) })
  expect([1, 9e6].map(written)).toEqual([true, false])
  const coloured = (colour) =>
    passes('setTerminalPalette', { palette: { foreground: colour, background: colour, ansi: Array(16).fill(colour) } })
  expect(['#00ff00', 'red\r'].map(coloured)).toEqual([true, false])
})
