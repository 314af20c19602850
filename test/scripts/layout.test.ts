import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'

const ROOT = join(import.meta.dirname, '../..')
const LAYERS = 'plugin'
const RESTRICTED = 'lint/style/noRestrictedImports'
const PROPERTY = 'lint/nursery/noJsRestrictedProperties'
const CYCLE = 'lint/suspicious/noImportCycles'

/** A project with the real configuration and only these sources. */
function plant(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'signalbox-layout-')))
  for (const name of ['package.json', 'biome.json', 'knip.jsonc', '.gitignore', 'scripts/layers.grit']) {
    cpSync(join(ROOT, name), join(folder, name))
  }
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'))
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), `${text}\n`)
  }
  return folder
}

function run(folder, tool, ...args) {
  return spawnSync(join(ROOT, 'node_modules/.bin', tool), args, { cwd: folder, encoding: 'utf8' })
}

const importing = (source) => `import '${source}'`

/** For each pair of folders, an import from one into the other. Only those that point up are refused. */
function pairs(root, order) {
  return order.flatMap((from, level) =>
    order
      .filter((to) => to !== from)
      .map((to) => [
        `${root}/${from}/to-${to}.ts`,
        importing(`../${to}/a.ts`),
        order.indexOf(to) < level ? [LAYERS] : [],
      ]),
  )
}

const CASES = [
  ...pairs('src/main/host', ['api', 'workstreams', 'sessions', 'projects', 'history', 'agents', 'processes', 'store']),
  ['src/main/host/store/alias.ts', importing('#main/host/api/a.ts'), [LAYERS]],
  ['src/main/host/store/client.ts', importing('../../client/a.ts'), [LAYERS]],
  ['src/main/host/store/top.ts', importing('../a.ts'), [LAYERS]],
  ['src/main/host/store/search/top.ts', importing('../../a.ts'), [LAYERS]],
  ['src/main/host/store/search/own.ts', importing('../a.ts'), []],
  ['src/main/host/store/core.ts', importing('#core/workstreams/a.ts'), []],
  ['src/main/host/store/system.ts', importing('../../system/a.ts'), []],
  ['src/main/host/root.ts', importing('./api/a.ts'), []],
  ['src/main/host/cycle-a.ts', "import type { B } from './cycle-b.ts'\nexport type A = B[]", [CYCLE]],
  ['src/main/host/cycle-b.ts', "import type { A } from './cycle-a.ts'\nexport type B = { a: A }", [CYCLE]],
  ['src/main/host/unlisted/a.ts', importing('../store/a.ts'), [LAYERS]],
  ['src/main/system/host.ts', importing('../host/store/a.ts'), [LAYERS]],
  ['src/main/cli/electron.ts', importing('electron'), [RESTRICTED]],
  ['src/main/host/store/desktop.ts', importing('../../desktop/a.ts'), [RESTRICTED]],
  ['src/main/desktop/electron.ts', importing('electron'), []],

  ...pairs('src/renderer', ['app', 'features', 'visualizers', 'state', 'ui']),
  ['src/renderer/ui/deep/type.ts', "import type { A } from '../../state/a.ts'\nexport type B = A", [LAYERS]],
  ['src/renderer/ui/lazy.tsx', "export const load = () => import('../features/a.ts')", [LAYERS]],
  ['src/renderer/ui/again.ts', "export { a } from '../state/a.ts'", [LAYERS]],
  ['src/renderer/unlisted/a.ts', importing('../ui/a.ts'), [LAYERS]],
  ['src/renderer/app/main.ts', importing('#main/system/a.ts'), [RESTRICTED]],
  ['src/renderer/app/electron.ts', importing('electron'), [RESTRICTED]],
  ['src/renderer/features/listens.ts', "bridge.on('app', console.log)", [PROPERTY]],
  ['src/renderer/ui/global.ts', 'window.signalbox.boot({})', [PROPERTY]],
  ['src/renderer/state/listens.ts', "bridge.on('app', console.log)", []],

  ['src/core/node.ts', importing('node:fs'), [RESTRICTED]],
  ['src/core/adapter.ts', importing('#adapters/a.ts'), [RESTRICTED]],
  ['adapters/main.ts', importing('#main/system/a.ts'), [RESTRICTED]],
]

describe('the direction of imports', () => {
  let folder: string
  let findings: { rule: string; file: string }[]
  beforeAll(() => {
    folder = plant(CASES)
    const { stdout } = run(folder, 'biome', 'lint', '--reporter=github', '--max-diagnostics=none', 'src', 'adapters')
    findings = [...stdout.matchAll(/^::error title=(.*?),file=(.*?),/gm)].map(([, rule, file]) => ({
      rule,
      file: relative(folder, file),
    }))
  })
  afterAll(() => rmSync(folder, { recursive: true }))

  test.each(CASES)('%s with %j breaks %j', (name, _text, rules) => {
    expect(findings.filter(({ file }) => file === name).map(({ rule }) => rule)).toEqual(rules)
  })
})

test('a file, an export or a type that nothing uses is reported', ({ onTestFinished }) => {
  const folder = plant([
    ['src/main/cli/index.ts', "import { used } from '#core/some.ts'\nconsole.log(used)"],
    ['src/core/some.ts', 'export const used = 1\nexport const spareValue = 2\nexport type SpareType = 3'],
    ['src/core/orphan.ts', 'export const alone = 1'],
  ])
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const { status, stdout } = run(folder, 'knip', '--no-config-hints')
  expect(status).toBe(1)
  expect(stdout.match(/orphan\.ts|spareValue|SpareType|\bused\b/g)).toEqual(['orphan.ts', 'spareValue', 'SpareType'])
})
