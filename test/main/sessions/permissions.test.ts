import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { readingOf } from '#core/shell/read-only.ts'
import { searchesStayInside } from '#main/host/projects/searches.ts'
import { createPermissions } from '#main/host/sessions/permissions.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner, until } from '../../support/services.ts'

function lay(root, files, links = {}) {
  for (const path of [...files, ...Object.keys(links)]) mkdirSync(dirname(join(root, path)), { recursive: true })
  for (const path of files) writeFileSync(join(root, path), 'text\n')
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path))
}

/** The permissions of a session in `ask` mode, with the real rules and disk. */
async function startPermissions() {
  const owner = await startOwner({})
  const approvals = []
  const data = {
    record: () => ({ folder: owner.folder, mode: 'ask' }),
    state: () => ({ approvals: [], turn: 'working' }),
  }
  const dispatch = (event) => event.type === 'asked' && approvals.push(event.approval)
  const permissions = createPermissions(data, owner, { dispatch, log: async () => {}, moved: async () => {} })
  const request = (command) => ({ tool: 'Bash', subject: { kind: 'command', command } })
  return { owner, approvals, permissions, request }
}

test('globs and recursive searches are judged by where their links lead', async () => {
  const { owner, permissions, request } = await startPermissions()
  lay(owner.home, ['secret', 'elsewhere/index.ts'])
  lay(owner.folder, ['docs/a.md', 'src/cart/index.ts', 'lib/own/index.ts', 'app/[id]/page.ts'], {
    'docs/note': '../../secret',
    'lib/shared': '../../elsewhere',
    'app/[id]/key': '../../../secret',
    'src/readme': '../docs/a.md',
    'src/cart/loop': '..',
    'src/broken': '../../missing',
    'via/docs': '../docs',
  })
  const expected = {
    'cat docs/note': 'ask',
    'cat docs/*': 'ask',
    'cat docs/n?te': 'ask',
    'cat docs/[m-o]ote': 'ask',
    'cat */note': 'ask',
    'cd docs && head ./*': 'ask',
    'cat "app/[id]"/*': 'ask',
    'cat lib/*/index.ts': 'ask',
    'cat lib/**/index.ts': 'ask',
    'cat via/**/note': 'ask',
    'grep -r text docs/*': 'ask',
    'grep -Rn text docs': 'ask',
    'grep -R text via': 'ask',
    'grep -R text v*': 'ask',
    'grep -R text': 'ask',
    'rg --follow text lib': 'ask',
    'find -L lib -name "*.ts"': 'ask',
    'diff docs src': 'ask',
    'diff -r via src': 'ask',
    'cat docs/*.md': 'allow',
    'cat src/*': 'allow',
    'cat src/**/*.ts': 'allow',
    'cat lib/*/package.json': 'allow',
    'cat missing/*': 'allow',
    'grep -r text .': 'allow',
    'grep -R text src': 'allow',
    'grep -R --include="*.md" text docs': 'allow',
    'grep -R --exclude-dir=shared text lib': 'allow',
    'rg text': 'allow',
    'diff docs/a.md src/readme': 'allow',
  }
  const verdicts = {}
  for (const command of Object.keys(expected)) verdicts[command] = (await permissions.screen(request(command))).verdict
  expect(verdicts).toEqual(expected)

  owner.rules.add(owner.folder, [{ kind: 'command', prefix: ['touch'] }])
  expect((await permissions.screen(request('touch a && cat docs/*.md'))).verdict).toBe('allow')
  expect((await permissions.screen(request('touch a && cat docs/*'))).verdict).toBe('ask')
})

test('a search that reaches too much to check counts as outside', async () => {
  const folder = scratchFolder()
  lay(folder, ['a/1', 'a/2', 'b/3'])
  const { searches } = readingOf('grep -R text', { cwd: folder, home: folder })
  expect(await searchesStayInside(folder, searches, 5)).toBe(true)
  expect(await searchesStayInside(folder, searches, 4)).toBe(false)
})

test('only a rule that was offered can be kept', async () => {
  const { owner, approvals, permissions, request } = await startPermissions()
  const answered = permissions.ask(request('mise run lint && touch a'), new AbortController().signal)
  await until(() => approvals.length).toBe(1)
  const always = (widen) => permissions.answer(approvals[0], { verdict: 'allow', always: true, widen })
  for (const widen of [[3], [0, 1], [0, 0, 0]]) expect(always(widen).error).toMatch(/not among those offered/)
  expect(owner.rules.list()).toEqual([])

  expect(always([1]).ok).toBe(true)
  expect((await answered).verdict).toBe('allow')
  expect(owner.rules.grantsIn(owner.folder)).toEqual([
    { kind: 'command', prefix: ['mise', 'run'], wide: true },
    { kind: 'command', prefix: ['touch'] },
  ])
})
