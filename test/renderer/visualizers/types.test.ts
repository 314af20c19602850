import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'

const here = (path) => fileURLToPath(new URL(path, import.meta.url))

test('defineVisualizer narrows a body’s events by kind', () => {
  const tsc = [here('../../../node_modules/typescript/bin/tsc'), '--project', here('types'), '--listFiles']
  const { status, stdout } = spawnSync(process.execPath, tsc, { encoding: 'utf8' })
  expect(stdout.split('\n').filter((line) => line.includes('error TS'))).toEqual([])
  expect(stdout).toContain('narrowing.tsx')
  expect(status).toBe(0)
})
