import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { bash, expect, test } from '../e2e/support/machine.ts'
import { initRepository } from '../support/git.ts'
import { compare, inTurns, limit, report } from './support/figures.ts'

const ROOT = join(import.meta.dirname, '../..')

/** Compiles some hundreds of files one by one, as most builds do, and says how long that took. */
const BUILD = `const started = Date.now()
const fs = require('node:fs')
const { transformSync } = require(${JSON.stringify(join(ROOT, 'node_modules/esbuild'))})
for (let pass = 0; pass < 4; pass++) {
  fs.rmSync('dist', { recursive: true, force: true })
  for (const name of fs.readdirSync('src', { recursive: true }).filter((each) => /\\.tsx?$/.test(each))) {
    const { code, map } = transformSync(fs.readFileSync('src/' + name, 'utf8'), { loader: name.endsWith('x') ? 'tsx' : 'ts', sourcemap: true })
    fs.mkdirSync(require('node:path').dirname('dist/' + name), { recursive: true })
    fs.writeFileSync('dist/' + name + '.js', code)
    fs.writeFileSync('dist/' + name + '.js.map', map)
  }
}
fs.writeFileSync('took.txt', String(Date.now() - started))`

test('what confinement adds to a start and to a build', async ({ machine }) => {
  initRepository(machine.folder, machine.home).commit({ '.gitignore': 'src\ndist\ntook.txt\n', 'build.cjs': BUILD })
  cpSync(join(ROOT, 'src'), join(machine.folder, 'src'), { recursive: true })
  let askedAt = 0
  const noteTime = () => {
    askedAt = performance.now()
    return { text: 'Hello.' }
  }
  machine.script({ hello: [noteTime], build: [bash('node build.cjs'), { text: 'Built.' }] })
  // A checkout may lie in /tmp, of which a sandbox sees only what a variable names.
  machine.env.SOURCE_OF_ESBUILD = ROOT
  const box = await machine.launch()

  async function run(choice, script) {
    await box.call('setSandbox', { choice })
    const startedAt = performance.now()
    const request = { agent: 'claude_local', folder: machine.folder, mode: 'auto', prompt: `[[${script}]]` }
    const { id } = await box.call('createSession', request)
    const { code, stderr } = await machine.cli('wait', id)
    expect(code, stderr).toBe(0)
    await box.call('deleteSession', { session: id })
    return askedAt - startedAt
  }

  async function build(choice) {
    const took = join(machine.folder, 'took.txt')
    rmSync(took, { force: true })
    await run(choice, 'build')
    expect(existsSync(took)).toBe(true)
    return Number(readFileSync(took, 'utf8'))
  }

  const [confined, plain] = await inTurns(
    9,
    () => run('in-auto', 'hello'),
    () => run('never', 'hello'),
  )
  report('Claude Code, unconfined: from a new session to its first request', plain, 'ms')
  limit('What confinement adds to that', confined - plain, { unit: 'ms', atMost: 500 })
  const [built, baseline] = await inTurns(
    7,
    () => build('in-auto'),
    () => build('never'),
  )
  compare('A confined build', built, { unit: 'ms', baseline, of: 'unconfined', atMost: 1.1 })
})
