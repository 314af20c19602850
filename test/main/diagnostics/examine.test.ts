import { mkdirSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { examine } from '#main/cli/examine.ts'
import { readLoginEnvironment } from '#main/host/processes/environment.ts'
import { openDatabase } from '#main/host/store/database.ts'
import { bundleAt } from '#main/system/bundle.ts'
import { createRedactor } from '#main/system/diagnostics/redactor.ts'
import { pathsFor } from '#main/system/paths.ts'
import { scratchFolder } from '../../support/scratch.ts'

vi.mock('#main/host/processes/environment.ts', async (original) => ({
  ...(await original()),
  readLoginEnvironment: vi.fn(),
}))
vi.mock('#main/host/processes/executable.ts', () => ({
  findExecutable: async () => ({ ok: false, error: { searched: [] } }),
}))

test('a machine with no agent has a problem, and its login shell is started once', async () => {
  const home = scratchFolder()
  vi.mocked(readLoginEnvironment).mockResolvedValue({ env: { HOME: home } })
  const { problems } = await examine(pathsFor({}, process.platform, home), bundleAt(home), createRedactor(home))
  expect(problems).toEqual([expect.stringContaining('No working coding agent')])
  expect(readLoginEnvironment).toHaveBeenCalledOnce()
})

test('the size of the database includes what is still in its write-ahead log', async () => {
  const home = scratchFolder()
  vi.mocked(readLoginEnvironment).mockResolvedValue({ env: { HOME: home } })
  const paths = pathsFor({}, process.platform, home)
  mkdirSync(paths.data, { recursive: true })
  const db = openDatabase(paths.database, 'write').value
  db.prepare('INSERT INTO upgrade_tasks VALUES (?)').run('x'.repeat(1e6))
  const { database } = await examine(paths, bundleAt(home), createRedactor(home)).finally(() => db.close())
  expect(database.bytes).toBeGreaterThan(1e6)
})
