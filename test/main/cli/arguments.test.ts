import { mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parseArguments } from '#main/cli/arguments.ts'
import { scratchFolder } from '../../support/scratch.ts'

const parse = (...argv) => parseArguments(argv, '/here')

test('with nothing, the app opens where it was', () => {
  expect(parse()).toEqual({ command: 'open', request: {}, switches: [] })
})

test('a prompt that looks like a switch is a prompt, and Chromium’s switches are passed on', () => {
  expect(parse('--remote-debugging-port=9222', 'shop', '--mode', 'Auto', '--prompt', '--lang=fr')).toMatchObject({
    request: { start: { folder: '/here/shop', agent: 'claude_local', mode: 'auto', prompt: '--lang=fr' } },
    switches: ['--remote-debugging-port=9222'],
  })
})

test('a tilde that the shell left alone is the home folder', () => {
  expect(parse('export', 'a', '-o', '~/x').request.output).toBe(join(homedir(), 'x'))
  expect(parse('export', 'a', '--output=~x').request.output).toBe('/here/~x')
  expect(parse('import', '~').paths).toEqual([homedir()])
  expect(parse('addon', 'new', '~/mine').request.folder).toBe(join(homedir(), 'mine'))
})

test('a prompt alone starts a session in the current folder', () => {
  expect(parse('--prompt', 'sessions').request.start).toMatchObject({ folder: '/here', prompt: 'sessions' })
})

test.each([
  [['--promt', 'x'], /unknown option '--promt'/],
  [['/', 'b'], /one folder at most/],
  [['--agnet', 'codex'], /unknown option '--agnet'/],
  [['/srv/app', '--host', 'box', '--bogus'], /unknown option '--bogus'/],
  [['a'.repeat(300), '.'], /neither a command nor a folder/],
  [['sesions', '--json'], /'sesions' is neither a command nor a folder/],
  [['sned', 'ab12', 'Go on'], /'sned' is neither a command nor a folder/],
  [['--mode', 'yolo'], /ask, edits, auto, plan/],
  [['--session', 'x', 'folder'], /stands alone/],
  [['export'], /missing required argument/],
  [['export', 'x', '--format', 'pdf'], /md, json, raw/],
  [['sessions', '--jsn'], /unknown option/],
  [['--promt', 'x'], /Run `signalbox --help`/],
  [['start'], /Run `signalbox start --help`/],
  [['addon', 'new'], /Run `signalbox addon new --help`/],
  [['guard', 'ls', '-la'], /Quote the command/],
  [['guard', 'git', 'status'], /Quote the command/],
])('%j is wrong usage', (argv, message) => {
  expect(parse(...argv)).toMatchObject({ command: 'print', code: 2, text: expect.stringMatching(message) })
})

test('help is no error', () => {
  expect(parse('--help')).toMatchObject({ code: 0, text: expect.stringContaining('doctor') })
})

test.each([[[]], [['search']], [['addon', 'new']]])('help followed by %j is the same as --help', (topic) => {
  expect(parse('help', ...topic)).toEqual(parse(...topic, '--help'))
})

test('a folder that is named help opens', () => {
  const cwd = scratchFolder()
  mkdirSync(join(cwd, 'help'))
  for (const argv of [['help'], ['help', '--mode', 'plan']]) {
    expect(parseArguments(argv, cwd).request.start.folder).toBe(join(cwd, 'help'))
  }
  expect(parseArguments(['help', 'search'], cwd)).toEqual(parse('search', '--help'))
})

test.each([
  [[], 'json'],
  [['-o', 'x.md'], 'json'],
  [['-o', 'x.md', '--format', 'raw'], 'raw'],
])('an export with %j is %s', (options, format) => {
  expect(parse('export', 'id', ...options).request.format).toBe(format)
})
