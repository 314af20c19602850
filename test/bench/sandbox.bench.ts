import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bash, expect, test } from '../e2e/support/machine.ts'
import { initRepository } from '../support/git.ts'
import { compare, inTurns, limit, report } from './support/figures.ts'

const ROOT = join(import.meta.dirname, '../..')

const SOURCES = [
  'src',
  'adapters',
  'scripts',
  'resources',
  'package.json',
  'electron.vite.config.ts',
  'tsconfig.base.json',
]

const timed = (work) => `const started = Date.now()
const fs = require('node:fs')
${work}
fs.writeFileSync('took.txt', String(Date.now() - started))`

const OWN_BUILD = `require('node:child_process').execFileSync('node', ['node_modules/electron-vite/bin/electron-vite.js', 'build'])`
/** The worst case, since the sandbox looks at each write: a quick compiler, and five writes for every small file. */
const FILE_BY_FILE = `const { transformSync } = require('esbuild')
for (let pass = 0; pass < 4; pass++) {
  fs.rmSync('dist', { recursive: true, force: true })
  for (const name of fs.readdirSync('src', { recursive: true }).filter((each) => /\\.tsx?$/.test(each))) {
    const { code, map } = transformSync(fs.readFileSync('src/' + name, 'utf8'), { loader: name.endsWith('x') ? 'tsx' : 'ts', sourcemap: true })
    fs.mkdirSync(require('node:path').dirname('dist/' + name), { recursive: true })
    fs.writeFileSync('dist/' + name + '.js', code)
    fs.writeFileSync('dist/' + name + '.js.map', map)
  }
}`

test('what confinement adds to a start and to a build', async ({ machine }) => {
  initRepository(machine.folder, machine.home).commit({ 'own.cjs': timed(OWN_BUILD), 'files.cjs': timed(FILE_BY_FILE) })
  writeFileSync(join(machine.folder, '.gitignore'), '*\n')
  for (const name of SOURCES) cpSync(join(ROOT, name), join(machine.folder, name), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(machine.folder, 'node_modules'))
  let askedAt = 0
  const noteTime = () => {
    askedAt = performance.now()
    return { text: 'Hello.' }
  }
  const building = (name) => [bash(`node ${name}.cjs`), { text: 'Built.' }]
  machine.script({ hello: [noteTime], own: building('own'), files: building('files') })
  // A checkout may lie in /tmp, of which a sandbox sees only what a variable names.
  machine.env.SOURCE_OF_TOOLS = ROOT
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

  async function build(choice, script) {
    const took = join(machine.folder, 'took.txt')
    rmSync(took, { force: true })
    await run(choice, script)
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
  for (const [work, script] of [
    ['Signalbox’s own build, confined', 'own'],
    ['Compiling file by file, confined', 'files'],
  ]) {
    const [built, baseline] = await inTurns(
      7,
      () => build('in-auto', script),
      () => build('never', script),
    )
    compare(work, built, { unit: 'ms', baseline, of: 'unconfined', atMost: 1.1 })
  }
})
