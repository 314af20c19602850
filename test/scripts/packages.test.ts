import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { aptCommand, missingLibraries, packageOf } from '../../scripts/lib/debian-packages.js'
import { satisfiesLockfile } from '../../scripts/lib/dependencies.js'

describe('npm packages', () => {
  const locked = { '': { version: '0.1.0' }, a: { version: '1' }, binary: { version: '2', optional: true } }

  test.each([
    ["another platform's binary is absent", { a: { version: '1' } }, true],
    ['one more is installed', { a: { version: '1' }, extra: { version: '1' } }, true],
    ['one is missing', { binary: { version: '2' } }, false],
    ['one has another version', { a: { version: '0' } }, false],
    ['an optional one has another version', { a: { version: '1' }, binary: { version: '1' } }, false],
  ])('%s', (_, installed, expected) => {
    expect(satisfiesLockfile(locked, installed)).toBe(expected)
  })

  // `npm install` leaves out an optional package that its registry lacks. `npm ci` then refuses the lockfile, but only
  // on a machine that has installed nothing yet.
  test.each(['.', 'test/agents', 'test/agents/pi'])('the lockfile of %s has every optional package', (folder) => {
    const { packages } = JSON.parse(readFileSync(`${folder}/package-lock.json`, 'utf8'))
    const names = new Set(Object.keys(packages).map((location) => location.split('node_modules/').at(-1)))
    const optional = Object.values(packages).flatMap((entry) => Object.keys(entry.optionalDependencies ?? {}))
    expect(optional.filter((name) => !names.has(name))).toEqual([])
  })
})

describe('system packages', () => {
  test('only what ldd did not find is missing, once each', () => {
    const ldd = '\tlibc.so.6 => /lib/libc.so.6 (0x7f)\n\tlibnss3.so => not found\n\tlibnss3.so => not found\n'
    expect(missingLibraries(ldd)).toEqual(['libnss3.so'])
    expect(missingLibraries('\tlibc.so.6 => /lib/libc.so.6 (0x7f)\n')).toEqual([])
  })

  test.each([
    ['libgbm.so.1', 'libgbm1'],
    ['libgtk-3.so.0', 'libgtk-3-0'],
    ['libX11.so.6', 'libx11-6'],
    ['libnss3.so', 'libnss3'],
    ['libsmime3.so', 'libnss3'],
    ['libgcc_s.so.1', 'libgcc-s1'],
    ['libgobject-2.0.so.0', 'libglib2.0-0'],
  ])('%s is in %s', (library, expected) => {
    expect(packageOf(library)).toBe(expected)
  })

  test('the command to paste works with and without the t64 names', () => {
    expect(aptCommand(['libasound2', 'libnss3', 'libnss3'])).toBe(
      "sudo apt-get update && sudo apt-get satisfy -y --no-install-recommends 'libasound2t64 | libasound2, libnss3'",
    )
  })
})
