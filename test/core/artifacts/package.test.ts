import { spawnSync } from 'node:child_process'
import { cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { buildArtifactsPackage } from '../../../scripts/lib/artifacts-package.js'
import { ROOT, TOOLS } from '../../../scripts/lib/paths.js'
import { scratchFolder } from '../../support/scratch.ts'

test('signalbox/artifacts runs and has types, without the sources or any dependency', async () => {
  const folder = scratchFolder()
  const node = (...args) => spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' })
  cpSync(join(ROOT, 'package.json'), join(folder, 'node_modules/signalbox/package.json'))
  await buildArtifactsPackage(join(folder, 'node_modules/signalbox/out'))
  writeFileSync(
    join(folder, 'use.mts'),
    `import { type ParserCallbacks, StreamingMessageParser } from 'signalbox/artifacts'
    const callbacks: ParserCallbacks = { onActionClose: ({ action }) => console.log(action.content, action.filePath) }
    const parser = new StreamingMessageParser({ callbacks, artifactElement: ({ artifactId }) => artifactId })
    console.log(parser.parse('1', 'See <boltArtifact id="it"><boltAction type="shell">ls</boltAction></boltArtifact>'))`,
  )
  expect(node('use.mts')).toMatchObject({ stdout: 'ls undefined\nSee it\n', status: 0 })
  expect(node(TOOLS.tsc, '--noEmit', '--strict', '--module', 'nodenext', 'use.mts').stdout.match(/^\S.*/gm)).toEqual([
    expect.stringMatching(/^use\.mts\(2,.*'filePath' does not exist/),
  ])
})
