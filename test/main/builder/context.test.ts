import { execFileSync } from 'node:child_process'
import { existsSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { describeProject } from '#main/builder-agent/context.ts'
import { CUT_OFF, latest } from '#main/builder-agent/conversation.ts'
import { createThinkingSplitter } from '#main/builder-agent/thinking.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { writeFiles } from '../addons/support.ts'

const describe = async (folder, more) =>
  (await describeProject({ folder, room: 10_000, mentions: [], signal: new AbortController().signal, ...more })).text
const sent = (text) => Array.from(text.matchAll(/^<file path="(.*)">$/gm), ([, path]) => path)

test.each(['no repository', 'a repository', 'a repository that ignores it'])(
  'a folder in %s sends no ignored file, secret, binary or link',
  async (place) => {
    const outer = scratchFolder()
    const folder = join(outer, 'project')
    const secrets = ['.env', 'api/.ENV.local', 'prod.env', '.npmrc', 'tls/site.pem', 'secrets.yaml', '.aws/config']
    writeFiles(outer, { outside: 'HIDDEN', '.gitignore': place.endsWith('it') ? '*' : '' })
    writeFiles(folder, {
      ...Object.fromEntries([...secrets, 'dist/a.js', 'node_modules/a/a.js', 'yarn.lock'].map((p) => [p, 'HIDDEN'])),
      '.gitignore': 'dist/\r\n',
      '.env.example': 'NAME=',
      'src/é auth.js': '\uFEFFshown\r\n',
      'logo.png': 'HIDDEN\0',
      'deploy.txt': 'HIDDEN -----BEGIN RSA PRIVATE KEY-----',
      'notes.txt': 'HIDDEN dummy-key-0123456789',
    })
    symlinkSync(join(outer, 'outside'), join(folder, 'link'))
    if (place !== 'no repository') execFileSync('git', ['init', '-q'], { cwd: outer })
    const text = await describe(folder, { mentions: ['Read .env'], key: 'dummy-key-0123456789' })
    expect(sent(text).sort()).toEqual(['.env.example', '.gitignore', 'src/é auth.js'])
    expect(text).toContain('\nlogo.png\n')
    expect(text).not.toMatch(/HIDDEN|dist\/a|node_modules/)
  },
)

test('a repository inside the folder is read too, and an ignored secret is named', async () => {
  const folder = scratchFolder()
  writeFiles(folder, { 'app/.gitignore': '.env\nout', 'app/.env': 'HIDDEN', 'app/out/a': '', 'app/main.rs': 'fn' })
  execFileSync('git', ['init', '-q'], { cwd: join(folder, 'app') })
  const text = await describe(folder, { mentions: ['app/.env'] })
  expect(sent(text).sort()).toEqual(['app/.gitignore', 'app/main.rs'])
  expect(text).toContain('<without_content>\napp/.env\n</without_content>')
})

test('without git, a folder that has ignore rules sends names alone', async () => {
  const folder = scratchFolder()
  vi.stubEnv('PATH', folder)
  onTestFinished(vi.unstubAllEnvs)
  writeFiles(folder, { 'a.js': 'a' })
  expect(sent(await describe(folder))).toEqual(['a.js'])
  writeFiles(folder, { '.gitignore': 'a.js' })
  expect(sent(await describe(folder))).toEqual([])
})

test('a program named git in the project is never started', async () => {
  const folder = scratchFolder()
  // Windows always looks in the working folder first.
  vi.stubEnv('PATH', `.:${process.env.PATH}`)
  onTestFinished(vi.unstubAllEnvs)
  writeFileSync(join(folder, 'git'), '#!/bin/sh\n: > started\n', { mode: 0o755 })
  await describe(folder)
  expect(existsSync(join(folder, 'started'))).toBe(false)
})

test('a large project is cut to the room, and the files that are named come first', async () => {
  const folder = scratchFolder()
  const files = Array.from({ length: 300 }, (_, n) => [`src/part-${n}.js`, 'x'.repeat(500)])
  writeFiles(folder, { ...Object.fromEntries(files), 'README.md': 'Hello', 'huge.js': 'x'.repeat(9000) })
  const text = await describe(folder, { room: 4000, mentions: ['Fix huge.js and part-7.js.', 'See src/part-250.js'] })
  expect(sent(text).slice(0, 3)).toEqual(['src/part-7.js', 'src/part-250.js', 'README.md'])
  expect(text).toMatch(/<without_content>\nhuge\.js\n[^<]*\(and \d+ more\)/)
  expect(text.length).toBeLessThan(4100)
})

test('history loses an artifact before an exchange, and the oldest exchange first', () => {
  const answer = `Here. <boltArtifact><boltAction type="shell">${'x'.repeat(500)}</boltAction></boltArtifact>`
  const all = [
    { prompt: 'Oldest', answer: 'y'.repeat(90) },
    { prompt: 'Build', answer },
    { prompt: 'Thanks', answer: 'Welcome' },
  ]
  expect(latest(all, 1000)).toEqual(all)
  expect(latest(all, 100)).toEqual([{ prompt: 'Build', answer: 'Here. (An artifact is left out here.)' }, all[2]])
  const cut = { prompt: 'Build', answer: `${answer.slice(0, 400)}\n${CUT_OFF}` }
  expect(latest([cut], 200)[0].answer).toBe(`Here. (An artifact is left out here.)\n${CUT_OFF}`)
})

test('reasoning in tags is set apart wherever the stream is cut', async () => {
  const message = '\n<think>a < b </thin <boltArtifact></think>\n\nSay <think> here <'
  await fc.assert(
    fc.property(fc.array(fc.nat(message.length)), (cuts) => {
      const splitter = createThinkingSplitter()
      const ends = [...cuts.sort((a, b) => a - b), message.length]
      const pieces = [...ends.flatMap((end, n) => splitter.push(message.slice(ends[n - 1], end))), ...splitter.end()]
      const of = (wanted) => pieces.map(({ kind, text }) => (kind === wanted ? text : '')).join('')
      expect([of('thought'), of('text')]).toEqual(['a < b </thin <boltArtifact>', 'Say <think> here <'])
    }),
    { seed: 8 },
  )
})
