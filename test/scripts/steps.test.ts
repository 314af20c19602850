import { execFile, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { withDisplay } from '../../scripts/lib/display.js'
import { withLock } from '../../scripts/lib/lock.js'
import { Interrupted, runInForeground } from '../../scripts/lib/run.js'
import { describeRuntime, fillCache } from '../../scripts/lib/runtime.js'
import { describeFiles } from '../../scripts/lib/stamp.js'

let folder: string
beforeEach(() => {
  folder = fs.mkdtempSync(path.join(tmpdir(), 'signalbox-scripts-'))
})
afterEach(() => fs.rmSync(folder, { recursive: true }))

const moduleUrl = (name) => JSON.stringify(new URL(`../../scripts/lib/${name}`, import.meta.url).href)
const nodeArgs = (source) => ['--input-type=module', '-e', source]

describe('a lock', () => {
  const holding = (body) => `
    import fs from 'node:fs'
    import { withLock } from ${moduleUrl('lock.js')}
    await withLock('a', async () => { ${body} }, '.')`

  test('of a killed holder passes to one waiter at a time', async () => {
    spawnSync(process.execPath, nodeArgs(holding("process.kill(process.pid, 'SIGKILL')")), { cwd: folder })
    expect(fs.readdirSync(path.join(folder, 'a'))).toHaveLength(1)

    const body = `
      fs.appendFileSync('log', '(')
      await new Promise((resolve) => setTimeout(resolve, 50))
      fs.appendFileSync('log', ')')`
    const run = () => promisify(execFile)(process.execPath, nodeArgs(holding(body)), { cwd: folder })
    await Promise.all([run(), run(), run(), run()])
    expect(fs.readFileSync(path.join(folder, 'log'), 'utf8')).toBe('()()()()')
  })

  test('is released when the work fails', async () => {
    await expect(withLock('a', () => Promise.reject(new Error('failed')), folder)).rejects.toThrow('failed')
    expect(await withLock('a', async () => 'again', folder)).toBe('again')
  })
})

describe('the runtime cache', () => {
  const source = (name, error?) => ({
    name,
    fetch: async (staging) => {
      fs.mkdirSync(path.join(staging, 'dist'))
      fs.writeFileSync(path.join(staging, 'dist', name), '')
      if (error) throw error
      return path.join(staging, 'dist')
    },
  })
  const fill = (...sources) => fillCache(path.join(folder, 'runtime'), sources)
  const contents = () => fs.readdirSync(folder, { recursive: true })

  test('holds only what the first working source gave', async () => {
    await fill(source('broken', new Error('cut off')), source('good'), source('unused'))
    expect(contents()).toEqual(['runtime', path.join('runtime', 'good')])
  })

  test('stays empty, with advice, when every source fails', async () => {
    await expect(fill(source('broken', new Error('cut off')))).rejects.toThrow('ELECTRON_OVERRIDE_DIST_PATH')
    expect(contents()).toEqual([])
  })

  test('tries no other source after an interruption', async () => {
    await expect(fill(source('slow', new Interrupted('stopped')), source('good'))).rejects.toThrow('stopped')
    expect(contents()).toEqual([])
  })

  test('can be filled twice at once', async () => {
    await Promise.all([fill(source('first')), fill(source('second'))])
    expect(contents()).toEqual(['runtime', path.join('runtime', 'first')])
  })
})

test('a stamp notices an edit, a rename and a removal, but not a type check', () => {
  const file = (name) => path.join(folder, 'deep', name)
  const stamp = () => describeFiles([folder, path.join(folder, 'absent')])
  fs.mkdirSync(file(''))
  fs.writeFileSync(file('a.ts'), 'one')
  const stamps = [stamp()]
  fs.writeFileSync(file('tsconfig.tsbuildinfo'), '')
  expect(stamp()).toBe(stamps[0])

  fs.writeFileSync(file('a.ts'), 'two')
  fs.utimesSync(file('a.ts'), 1, 1)
  stamps.push(stamp())
  fs.renameSync(file('a.ts'), file('b.ts'))
  stamps.push(stamp())
  fs.rmSync(file('b.ts'))
  stamps.push(stamp())
  expect(new Set(stamps).size).toBe(4)
})

describe('running a program', () => {
  test('gives its exit code, or says that it could not start', async () => {
    expect(await runInForeground(process.execPath, nodeArgs('process.exit(7)'), {})).toBe(7)
    await expect(runInForeground(path.join(folder, 'absent'), [], {})).rejects.toThrow('Could not start')
  })

  test.each([
    ['SIGHUP', 129],
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ])('passes %s on to it', (signal, status) => {
    const child = `process.kill(process.ppid, '${signal}'); setTimeout(() => {}, 30_000)`
    const parent = `
      import { runInForeground } from ${moduleUrl('run.js')}
      process.exitCode = await runInForeground(process.execPath, ${JSON.stringify(nodeArgs(child))}, {})`
    expect(spawnSync(process.execPath, nodeArgs(parent)).status).toBe(status)
  })
})

function program(name, script) {
  fs.writeFileSync(path.join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  return path.join(folder, name)
}

test('a runtime is described by the version that it is, and by the one that it stands in for', () => {
  const { version } = JSON.parse(fs.readFileSync(new URL('../../node_modules/electron/package.json', import.meta.url)))
  const [wanted, fallback] = [program('wanted', `echo ${version}`), program('fallback', 'echo 41.1.0')]
  expect(describeRuntime(wanted)).toBe(`Electron ${version}: ${wanted}`)
  expect(describeRuntime(fallback)).toBe(`Electron 41.1.0, which stands in for ${version}: ${fallback}`)
})

test.runIf(process.platform === 'linux')('an Xvfb that never gets ready is given up', async () => {
  program('Xvfb', 'exec /bin/sleep 20')
  vi.stubEnv('PATH', folder)
    .stubEnv('DISPLAY', '')
    .useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs())
  const failure = expect(withDisplay(folder, async () => {})).rejects.toThrow(/Xvfb was not ready after \d+ seconds/)
  await vi.runAllTimersAsync()
  await failure
})
