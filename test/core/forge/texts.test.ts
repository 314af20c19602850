import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseReference } from '#core/forge/addresses.ts'
import { checksPrompt, draftRequest, failingPart, issueIn, issuePrompt } from '#core/forge/texts.ts'
import { newRequestPage, parseRemote } from '#main/host/projects/forge/remote-addresses.ts'
import { remoteFor } from '#main/host/projects/forge/remotes.ts'

const name = fc.stringMatching(/^[a-z][a-z0-9-]{0,8}[a-z0-9]$/)
const repository = fc.record({
  host: name.map((each) => `${each}.example`),
  path: fc.tuple(name, name).map((parts) => parts.join('/')),
})

test('every way of writing a remote gives its repository, and never its token', async () => {
  await fc.assert(
    fc.property(repository, fc.constantFrom('', '.git', '.git/', '/'), ({ host, path }, end) => {
      const forms = [`https://${host}/`, `https://me:token@${host}/`, `git@${host}:`, `ssh://git@${host}:2222/`]
      for (const form of forms)
        expect(parseRemote(form + path + end)).toEqual({ host, path, isSsh: !/^http/.test(form) })
    }),
    { seed: 1 },
  )
  for (const local of ['/srv/a/b.git', '../b', 'C:/a/b', 'file:///a/b', 'ssh://-oProxyCommand=x/a/b', './a:b/c']) {
    expect(parseRemote(local), local).toBeUndefined()
  }
})

test('a reference is read as people paste it, and a task that only mentions one is a task', async () => {
  const around = fc.constantFrom('', ' ', '\r\n', '\ufeff')
  const tail = fc.constantFrom('', '/', '/files', '?w=1', '#issuecomment-1')
  await fc.assert(
    fc.property(repository, fc.integer({ min: 1, max: 1e8 }), around, tail, (where, number, space, end) => {
      const address = `https://${where.host.toUpperCase()}/${where.path}/pull/${number}${end}`
      expect(parseReference(space + address + space)).toEqual({ repository: where, number })
      expect(parseReference(`${space}#${number}${space}`)).toEqual({ number })
      expect([parseReference(`Fix ${address}`), parseReference(`${address} first`)]).toEqual([undefined, undefined])
    }),
    { seed: 1 },
  )
})

test('no text makes a reader throw, or ends the block that a log stands in', async () => {
  const text = fc.string({ unit: fc.constantFrom('`', '```', '\n', '\r', ':', '/', '@', 'a', '#', '1', '\u200b') })
  await fc.assert(
    fc.property(text, (output) => {
      parseRemote(output)
      parseReference(output)
      const [, , , fence, ...rest] = checksPrompt(1, [{ name: 'unit', output }]).split('\n')
      expect(rest.slice(0, -1).join('\n')).not.toContain(fence)
    }),
    { seed: 1 },
  )
})

test('the failing part of a log ends at its last error, without times', () => {
  const lines = Array.from({ length: 5000 }, (_, index) => `step ${index}`)
  const log = [...lines, 'expected 2', '##[error]Exit code 1', 'Cleaning up'].map(
    (line) => `2026-01-01T10:00:00.1Z ${line}`,
  )
  const part = failingPart(log.join('\r\n')).split('\n')
  expect([part.length, ...part.slice(-3)]).toEqual([80, 'step 4999', 'expected 2', '##[error]Exit code 1'])
})

test('a description closes the issue that the work began from', () => {
  const issue = issueIn(issuePrompt({ title: 'Off', body: '', url: 'https://github.com/a/b/issues/3' }))
  expect(draftRequest({ title: '', commits: ['One', 'Two'], summary: 'Mended.', issue })).toEqual({
    title: 'One',
    body: 'Mended.\n\n- One\n- Two\n\nCloses https://github.com/a/b/issues/3',
  })
})

test('a known forge’s page for a new request is made from its name', () => {
  const page = (host) => newRequestPage({ host, path: 'a/b' }, 'fix/it#1', 'main', '')
  expect(['gitlab.com', 'codeberg.org', 'git.example'].map(page)).toEqual([
    'https://gitlab.com/a/b/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix%2Fit%231',
    'https://codeberg.org/a/b/compare/main...fix%2Fit%231',
    undefined,
  ])
})

test('nothing invisible survives in text from the forge, apart from what joins an emoji or a word', () => {
  const shown = (body) => issuePrompt({ title: 'T', body, url: '' }).split('\n')[2]
  expect(shown('a\ufe01\u{e0100}\u034f\u3164b\u200dc👩\u200d\u200c')).toBe('abc👩')
  for (const kept of ['👩\u200d💻', '❤\ufe0f\u200d🔥', 'می\u200cروم']) expect(shown(kept)).toBe(kept)
})

test('a fork is reached by its remote, or else as the user reaches its host', () => {
  const origin = { name: 'origin', repository: { host: 'github.com', path: 'acme/shop' }, sshPrefix: 'git@work:' }
  const reach = (host, path) => remoteFor({ host, path }, [origin])
  expect([reach('github.com', 'Acme/Shop'), reach('github.com', 'ada/shop'), reach('git.example', 'a/b')]).toEqual([
    'origin',
    'git@work:ada/shop.git',
    'https://git.example/a/b.git',
  ])
})
