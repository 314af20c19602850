import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { buildAddonPackage } from '../../../scripts/lib/addon-package.js'
import { ROOT, TOOLS } from '../../../scripts/lib/paths.js'

/** An author's folder, with Signalbox installed in it without its sources or dependencies. */
const folder = mkdtempSync(join(tmpdir(), 'signalbox-author-'))
const node = (...args) => spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' })
const typeCheck = (file) => node(TOOLS.tsc, '--noEmit', '--strict', '--jsx', 'react-jsx', file)

beforeAll(async () => {
  cpSync(join(ROOT, 'resources/addons/kubernetes'), folder, { recursive: true })
  cpSync(join(ROOT, 'package.json'), join(folder, 'node_modules/signalbox/package.json'))
  for (const name of ['@types/react', 'csstype']) {
    cpSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name), { recursive: true })
  }
  await buildAddonPackage(join(folder, 'node_modules/signalbox/out'))
})

afterAll(() => rmSync(folder, { recursive: true }))

test('the example type-checks against signalbox/visualizers', () => {
  expect(typeCheck('index.tsx')).toMatchObject({ stdout: '', status: 0 })
})

test('the declarations know each kind’s fields and each primitive’s properties', () => {
  writeFileSync(
    join(folder, 'wrong.tsx'),
    `import { CodeBlock, defineVisualizer } from 'signalbox/visualizers'
    import classes from './a.module.css'
    defineVisualizer({ id: classes.id, actionKinds: ['TerminalAction'], Body: ({ action }) => action?.action.comand })
    export const block = <CodeBlock code={1} />`,
  )
  expect(typeCheck('wrong.tsx').stdout.match(/^\S.*/gm)).toEqual([
    expect.stringMatching(/^wrong\.tsx\(3,.*'comand' does not exist/),
    expect.stringMatching(/^wrong\.tsx\(4,.*'number' is not assignable to type 'string'/),
  ])
})

test('the export can be imported outside the app', () => {
  const script = `import { defineVisualizer, CodeBlock } from 'signalbox/visualizers'
    console.log(defineVisualizer({ id: 'mine' }).id)
    CodeBlock({})`
  expect(node('--input-type=module', '-e', script)).toMatchObject({
    stdout: 'mine\n',
    stderr: expect.stringContaining('CodeBlock can only be drawn inside Signalbox.'),
  })
})
