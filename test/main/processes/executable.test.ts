import { readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { describe, expect, test } from 'vitest'
import { findExecutable, probeVersion } from '#main/host/processes/executable.ts'
import { fakeAgent, fakeEnv, isAlive, scratchFolder, writeScript } from './harness.ts'

const found = (file, args = []) => ({ ok: true, value: { file, args } })

describe('finding a program', () => {
  test('the PATH comes first, past what cannot run, and then the usual places', async () => {
    const HOME = scratchFolder()
    writeScript(join(HOME, 'a/acme'), '', 0o644)
    writeScript(join(HOME, 'b/acme/inside'), '')
    const listed = writeScript(join(HOME, 'c d/acme'), '')
    const usual = writeScript(join(HOME, '.claude/local/acme'), '')
    expect(await findExecutable('acme', { HOME, PATH: `${HOME}/a:${HOME}/b:${HOME}/c d` })).toEqual(found(listed))
    expect(await findExecutable('acme', { HOME })).toEqual(found(usual))
  })

  test('a name is never taken from the folder or a relative entry, and the places searched are listed', async () => {
    const [HOME, cwd] = [scratchFolder(), scratchFolder()]
    writeScript(join(cwd, 'acme'), '')
    const { error } = await findExecutable('acme', { HOME, PATH: `.::${relative('.', cwd)}:/one:/one` }, cwd)
    expect(error.searched.slice(0, 2)).toEqual(['/one', join(HOME, '.local/bin')])
  })

  test('a path may be absolute, from the home folder or from the working folder', async () => {
    const HOME = scratchFolder()
    const file = writeScript(join(HOME, 'work/bin/acme'), '')
    for (const command of [file, '~/work/bin/acme', './bin/acme', 'bin/acme']) {
      expect(await findExecutable(command, { HOME }, join(HOME, 'work'))).toEqual(found(file))
    }
    expect(await findExecutable('~/gone', { HOME })).toEqual({ ok: false, error: { searched: [join(HOME, 'gone')] } })
  })
})

describe('on Windows', () => {
  const npm = 'C:\\Users\\A B\\npm'
  const script = `${npm}\\node_modules\\acme\\cli.js`
  const node = 'C:\\Program Files\\nodejs\\node.exe'
  const env = { Path: `.;${npm};"C:\\Program Files\\nodejs"`, PATHEXT: '.EXE;.JS;.CMD', USERPROFILE: 'C:\\Users\\A B' }
  const cmd =
    'IF EXIST "%dp0%\\node.exe" (SET "_prog=%dp0%\\node.exe")\r\n"%_prog%"  "%dp0%\\node_modules\\acme\\cli.js" %*\r\n'
  const ps1 = '& "$basedir/node$exe"  "$basedir/node_modules/acme/cli.js" $args\n'
  const find = (files, command = 'acme') => {
    const all = { [script]: '', [node]: '', [`${npm}\\acme`]: '#!/bin/sh', ...files }
    const system = { platform: 'win32', isProgram: async (file) => file in all, readText: async (file) => all[file] }
    return findExecutable(command, env, 'C:\\work', system)
  }

  test.each([
    ['acme.cmd', cmd],
    ['acme.ps1', ps1],
  ])('%s leads to Node and the script', async (name, text) => {
    expect(await find({ [`${npm}\\${name}`]: text })).toEqual(found(node, [script]))
    expect(await find({ [`${npm}\\${name}`]: text }, `${npm}\\${name}`)).toEqual(found(node, [script]))
  })

  test('a Node beside the shim is preferred', async () => {
    const beside = `${npm}\\node.exe`
    expect(await find({ [`${npm}\\acme.cmd`]: cmd, [beside]: '' })).toEqual(found(beside, [script]))
  })

  test('a shim of a native program leads to that program', async () => {
    const exe = 'C:\\Users\\A B\\pkg\\acme.exe'
    expect(await find({ [`${npm}\\acme.cmd`]: '@"%~dp0\\..\\pkg\\acme.exe"   %*', [exe]: '' })).toEqual(found(exe))
  })

  test('PATHEXT gives the order', async () => {
    const files = { [`${npm}\\acme.cmd`]: cmd, [`${npm}\\acme.exe`]: '', [`${npm}\\acme.com`]: '' }
    expect(await find(files)).toEqual(found(`${npm}\\acme.exe`))
  })

  test('a batch file that is no shim is not run', async () => {
    expect((await find({ [`${npm}\\acme.cmd`]: 'echo %*' })).error.searched).toContain(npm)
  })
})

describe('asking for the version', () => {
  const shell = (script) => ({ file: '/bin/sh', args: ['-c', script] })

  test('gives the line that holds it', async () => {
    expect(await probeVersion(fakeAgent, fakeEnv)).toEqual({ ok: true, value: '1.2.3 (Fake Agent)' })
    expect((await probeVersion(shell('printf "Hello\\n\\033[1macme 2.0\\033[0m\\r\\n"'), {})).value).toBe('acme 2.0')
  })

  test('never cuts a long one inside an emoji', async () => {
    expect((await probeVersion(shell(`echo 1.0${'😀'.repeat(500)}`), {})).value).toBe(`1.0${'😀'.repeat(98)}`)
  })

  test.each([
    [shell('echo "node: not found" >&2; exit 127'), /code 127 \(node: not found\)/],
    [shell('true'), /printed nothing/],
    [{ file: '/no/such/program', args: [] }, /could not be started/],
  ])('explains a failure (%#)', async (executable, message) => {
    expect((await probeVersion(executable, {})).error).toMatch(message)
  })

  test('reports one that hangs, and ends its tree', async () => {
    const pids = join(scratchFolder(), 'pids')
    const result = await probeVersion(shell(`sleep 100 & echo $$ $! > ${pids}; wait`), {}, 2000)
    expect(result.error).toMatch(/did not answer in 2 seconds/)
    expect(readFileSync(pids, 'utf8').trim().split(' ').map(isAlive)).toEqual([false, false])
  })
})
