import fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { build } from 'vite'
import { expect, onTestFinished, test } from 'vitest'
import { notAtLaunch } from '../../scripts/lib/not-at-launch.js'

function buildPage(source, output = {}) {
  const root = fs.mkdtempSync(path.join(tmpdir(), 'signalbox-page-'))
  onTestFinished(() => fs.rmSync(root, { recursive: true }))
  fs.mkdirSync(path.join(root, 'node_modules/heavy'), { recursive: true })
  const files = {
    'node_modules/heavy/index.js': 'export const define = () => console.log("defined")',
    'schemas.js': 'import { define } from "heavy"; define(); export const LIMIT = 1',
    'page.js': source,
  }
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(root, name), text)
  return build({
    root,
    configFile: false,
    logLevel: 'silent',
    plugins: [notAtLaunch('heavy')],
    build: { write: false, rolldownOptions: { input: path.join(root, 'page.js'), output } },
  })
}

test.each([
  ['the entry chunk', {}],
  ['a chunk that the entry imports', { codeSplitting: { groups: [{ name: 'shared', test: /heavy/ }] } }],
])('a package in %s fails the build, which names its importer', async (_, output) => {
  const building = buildPage('import { LIMIT } from "./schemas.js"; console.log(LIMIT)', output)
  await expect(building).rejects.toThrow(/would load heavy at launch, through \S*schemas\.js\./)
})

test('a package that is loaded on first use passes', async () => {
  await expect(buildPage('onclick = () => import("./schemas.js")')).resolves.toBeDefined()
})
