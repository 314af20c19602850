import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import {
  childEnvironment,
  mergeEnvironments,
  readLoginEnvironment,
  shellArguments,
} from '#main/host/processes/environment.ts'
import { findExecutable } from '#main/host/processes/executable.ts'
import { isAlive, scratchFolder, startFake, writeScript } from './harness.ts'

function desktopWith(profile) {
  const HOME = scratchFolder()
  writeScript(join(HOME, '.bash_profile'), profile)
  return { HOME, SHELL: '/bin/bash', PATH: '/usr/bin:/bin' }
}

describe('the login environment', () => {
  test('an agent and its interpreter that only the profile knows are found and run', async () => {
    const desktop = desktopWith('case $- in *i*) PATH="$HOME/.nvm/bin:$PATH";; esac')
    const file = writeScript(join(desktop.HOME, '.nvm/bin/nvm-agent'), '#!/usr/bin/env nvm-node\n')
    writeScript(join(desktop.HOME, '.nvm/bin/nvm-node'), '#!/bin/sh\necho "ran $1"\n')
    expect((await findExecutable('nvm-agent', desktop)).ok).toBe(false)

    const { env } = await readLoginEnvironment(desktop)
    const found = await findExecutable('nvm-agent', env)
    const { agent, texts } = await startFake([], { executable: found.value, env: childEnvironment(env) })
    await agent.exited
    expect(texts()).toEqual([`ran ${file}`])
  })

  test('a profile that sleeps six seconds still counts', async () => {
    const login = await readLoginEnvironment(desktopWith('sleep 6; export SLOW=yes'))
    expect([login.problem, login.env.SLOW]).toEqual([undefined, 'yes'])
  })

  test('banners, prompts and farewells do not get into it', async () => {
    const profile = `head -c 20000000 /dev/zero; echo FAKE=1; echo "$BASH_EXECUTION_STRING"; echo oops >&2; read answer
      trap 'printf "LATE=1\\0"' EXIT; export ODD=$'a=b\\nc é'`
    const { env, problem } = await readLoginEnvironment(desktopWith(profile))
    expect([problem, env.ODD]).toEqual([undefined, 'a=b\nc é'])
    expect(Object.keys(env).filter((name) => /FAKE|LATE|SIGNALBOX|^PWD$|\W/.test(name))).toEqual([])
  })

  test('a daemon that the profile starts is neither waited for nor ended', async () => {
    const { env, problem } = await readLoginEnvironment(desktopWith('sleep 100 & export DAEMON=$!'))
    expect([problem, isAlive(env.DAEMON)]).toEqual([undefined, true])
    process.kill(Number(env.DAEMON), 'SIGKILL')
  })

  test('what the app was started with survives a profile that resets it', async () => {
    const desktop = desktopWith('PATH=/from/profile:/usr/bin:/bin; export KEY=profile; unset VIRTUAL_ENV')
    const started = { ...desktop, PATH: '/venv/bin:/usr/bin:/bin:/snap/bin', KEY: 'terminal', VIRTUAL_ENV: '/venv' }
    expect((await readLoginEnvironment(started)).env).toMatchObject({
      PATH: '/venv/bin:/from/profile:/usr/bin:/bin:/snap/bin',
      KEY: 'terminal',
      VIRTUAL_ENV: '/venv',
    })
  })

  test("the profile's key agent replaces the desktop's", () => {
    expect(mergeEnvironments({ SSH_AUTH_SOCK: '/desktop' }, { SSH_AUTH_SOCK: '/mine' }).SSH_AUTH_SOCK).toBe('/mine')
  })

  test('a profile that hangs is reported, and its tree is ended', async () => {
    const desktop = desktopWith('sleep 100 & echo $$ $! > "$HOME/pids"; wait')
    const login = await readLoginEnvironment(desktop, 3000)
    expect(login).toEqual({ env: desktop, problem: expect.stringMatching(/bash\) did not finish starting in 3 s/) })
    expect(readFileSync(join(desktop.HOME, 'pids'), 'utf8').trim().split(' ').map(isAlive)).toEqual([false, false])
  })

  test.each([
    ['exit 7', '/bin/bash', /ended with code 7/],
    ['', '/no/such/shell', /could not be started/],
  ])('a failing shell is reported (%s, %s)', async (profile, SHELL, problem) => {
    const desktop = { ...desktopWith(profile), SHELL }
    expect(await readLoginEnvironment(desktop)).toEqual({ env: desktop, problem: expect.stringMatching(problem) })
  })

  test('other shells are given one plain command, and flags that they accept', () => {
    const plain = expect.stringMatching(/^\/bin\/sh -c '[^'\\$!]+'$/)
    expect(shellArguments('/usr/bin/fish', 'mark')).toEqual(['-i', '-l', '-c', plain])
    expect(shellArguments('/bin/tcsh', 'mark')).toEqual(['-i', '-c', plain])
  })
})

describe("a child's environment", () => {
  const LANG = 'de_DE.UTF-8'

  test("loses what Electron and an AppImage added, and keeps the user's own", () => {
    const base = {
      LANG,
      ELECTRON_RUN_AS_NODE: '1',
      ELECTRON_MIRROR: 'mine',
      XDG_CURRENT_DESKTOP: 'Unity',
      ORIGINAL_XDG_CURRENT_DESKTOP: 'GNOME',
      APPIMAGE: '/apps/Signalbox.AppImage',
      APPDIR: '/tmp/.mount_a',
      PATH: '/tmp/.mount_a:/tmp/.mount_a/usr/sbin:/tmp/.mount_ab:/usr/bin',
      LD_LIBRARY_PATH: '/tmp/.mount_a/usr/lib:',
    }
    expect(childEnvironment(Object.freeze(base), {}, 'linux')).toEqual({
      LANG,
      ELECTRON_MIRROR: 'mine',
      XDG_CURRENT_DESKTOP: 'GNOME',
      PATH: '/tmp/.mount_ab:/usr/bin',
    })
  })

  test('loses what `npm start` added', () => {
    const own = { LANG, PATH: '/mine/node_modules/.bin:/usr/bin', npm_config_fund: 'false', NPM_TOKEN: 'dummy' }
    const added = { npm_lifecycle_event: 'start', npm_config_prefix: '/usr', npm_package_json: '/app', INIT_CWD: '/' }
    const PATH = `/app/node_modules/.bin:/node_modules/.bin:/npm/lib/node-gyp-bin:${own.PATH}`
    expect(childEnvironment({ ...own, ...added, PATH }, {}, 'linux')).toEqual(own)
  })

  test('takes overrides last, and on Windows in any case', () => {
    const overrides = { ELECTRON_RUN_AS_NODE: '1', GONE: undefined }
    expect(childEnvironment({ LANG, GONE: 'x' }, overrides, 'linux')).toEqual({ LANG, ELECTRON_RUN_AS_NODE: '1' })
    expect(childEnvironment({ Path: 'a', Gone: 'x' }, { PATH: 'b', GONE: undefined }, 'win32')).toEqual({ Path: 'b' })
  })

  test.each([
    ['linux', {}, { LANG: 'C.UTF-8' }],
    ['darwin', { LANG: '' }, { LANG: 'en_US.UTF-8' }],
    ['linux', { LANG: 'fr_FR.utf8' }, { LANG: 'fr_FR.utf8' }],
    ['linux', { LANG: 'de_DE' }, { LANG: 'de_DE', LC_CTYPE: 'C.UTF-8' }],
    ['linux', { LANG, LC_ALL: 'C' }, { LANG, LC_ALL: 'C.UTF-8' }],
  ])('has a UTF-8 locale on %s, given %o', (platform, base, expected) => {
    expect(childEnvironment(base, {}, platform)).toEqual(expected)
  })
})
