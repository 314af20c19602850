import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { callerEnvironment, callerFolder } from '../../scripts/lib/caller.js'
import { cacheFolder, electronExecutable, outFolder } from '../../scripts/lib/paths.js'
import { testEnvironment } from '../../scripts/lib/test-environment.js'

describe('the caller', () => {
  test('gets back the environment from before npm', () => {
    const env = {
      npm_lifecycle_event: 'start',
      npm_config_prefix: '/usr',
      INIT_CWD: '/a',
      NODE: '/usr/bin/node',
      NPM_TOKEN: 'mine',
      PATH: '/app/node_modules/.bin:/node_modules/.bin:/npm/lib/node-gyp-bin:/usr/bin:/mine/node_modules/.bin',
    }
    expect(callerEnvironment(env, ':')).toEqual({ NPM_TOKEN: 'mine', PATH: '/usr/bin:/mine/node_modules/.bin' })
  })

  test("gets back Windows' Path", () => {
    const env = { npm_lifecycle_event: 'start', Path: 'C:\\my app\\node_modules\\.bin;C:\\Windows' }
    expect(callerEnvironment(env, ';')).toEqual({ Path: 'C:\\Windows' })
  })

  test('keeps everything when npm was not involved', () => {
    const env = { npm_config_cache: '/mine', PATH: '/mine/node_modules/.bin:/usr/bin' }
    expect(callerEnvironment(env, ':')).toEqual(env)
  })

  test("stays where npm start was typed, but not for another package's script", () => {
    const env = { npm_lifecycle_event: 'start', INIT_CWD: '/typed' }
    expect(callerFolder(env, '/app', '/app')).toBe('/typed')
    expect(callerFolder(env, '/other', '/app')).toBe('/other')
    expect(callerFolder({ INIT_CWD: '/stale' }, '/app', '/app')).toBe('/app')
  })
})

describe("the tests' environment", () => {
  test("holds none of the user's keys or folders, and finds the pinned agents first", () => {
    const user = { PATH: '/bin', HOME: '/me', CI: '1', ANTHROPIC_API_KEY: 'key', XDG_CONFIG_HOME: '/me/.config' }
    expect(testEnvironment(user, { home: '/h', electron: '/e', out: '/o', agents: '/a' }, 'linux')).toEqual({
      PATH: '/a/node_modules/.bin:/bin',
      HOME: '/h',
      LANG: 'C.UTF-8',
      CI: '1',
      SIGNALBOX_TEST_ELECTRON: '/e',
      SIGNALBOX_OUT_DIR: '/o',
    })
  })

  test("carries npm's settings where only an install will look", () => {
    const user = { npm_config_cache: '/me/.npm', npm_config__authToken: 'secret' }
    const env = testEnvironment(user, { home: '/h', electron: '/e', out: '/o', agents: '/a' }, 'linux')
    expect(env).not.toHaveProperty('npm_config_cache')
    expect(JSON.parse(env.SIGNALBOX_TEST_NPM)).toEqual({ npm_config_cache: '/me/.npm' })
  })

  test('keeps what Windows needs, in any case, and moves the profile', () => {
    const user = { Path: 'C:\\bin', SystemRoot: 'C:\\Windows', USERPROFILE: 'C:\\me', APPDATA: 'C:\\me\\Roaming' }
    expect(testEnvironment(user, { home: 'C:\\h', electron: 'e', out: 'o', agents: 'C:\\a' }, 'win32')).toMatchObject({
      PATH: 'C:\\a\\node_modules\\.bin;C:\\bin',
      SYSTEMROOT: 'C:\\Windows',
      USERPROFILE: 'C:\\h',
      APPDATA: 'C:\\h\\AppData\\Roaming',
    })
  })
})

describe('paths', () => {
  test.each([
    ['linux', {}, '/me', '/me/.cache/signalbox'],
    ['linux', { XDG_CACHE_HOME: '/x' }, '/me', '/x/signalbox'],
    ['linux', { XDG_CACHE_HOME: 'relative' }, '/me', '/me/.cache/signalbox'],
    ['darwin', {}, '/me', '/me/Library/Caches/signalbox'],
    ['win32', { LOCALAPPDATA: 'D:\\local' }, 'C:\\me', 'D:\\local\\signalbox\\Cache'],
    ['win32', {}, 'C:\\me', 'C:\\me\\AppData\\Local\\signalbox\\Cache'],
  ])('the cache on %s with %o', (platform, env, home, expected) => {
    expect(cacheFolder(env, platform, home)).toBe(expected)
  })

  test.each([
    ['linux', '/d', '/d/electron'],
    ['darwin', '/d', '/d/Electron.app/Contents/MacOS/Electron'],
    ['win32', 'C:\\d', 'C:\\d\\electron.exe'],
  ])('the executable on %s', (platform, dist, expected) => {
    expect(electronExecutable(dist, platform)).toBe(expected)
  })

  const root = path.resolve('/app')

  test('the build goes to out, or to the folder named', () => {
    expect(outFolder({}, root)).toBe(path.join(root, 'out'))
    expect(outFolder({ SIGNALBOX_OUT_DIR: 'out-mine/' }, root)).toBe(path.join(root, 'out-mine'))
    expect(outFolder({ SIGNALBOX_OUT_DIR: path.join(root, 'out-a') }, root)).toBe(path.join(root, 'out-a'))
  })

  test.each(['src', '.', '../out', 'outline'])('a build may not empty %s', (folder) => {
    expect(() => outFolder({ SIGNALBOX_OUT_DIR: folder }, root)).toThrow('out-NAME')
  })
})
