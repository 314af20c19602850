import { expect, test, vi } from 'vitest'
import { bundleAt } from '#main/bundle.ts'
import { examine } from '#main/diagnostics/examine.ts'
import { createRedactor } from '#main/diagnostics/redactor.ts'
import { pathsFor } from '#main/paths.ts'
import { readLoginEnvironment } from '#main/processes/environment.ts'
import { scratchFolder } from '../../support/scratch.ts'

vi.mock('#main/processes/environment.ts', async (original) => ({
  ...(await original()),
  readLoginEnvironment: vi.fn(),
}))
vi.mock('#main/processes/executable.ts', () => ({
  findExecutable: async () => ({ ok: false, error: { searched: [] } }),
}))

test('a machine with no agent has a problem, and its login shell is started once', async () => {
  const home = scratchFolder()
  vi.mocked(readLoginEnvironment).mockResolvedValue({ env: { HOME: home } })
  const { problems } = await examine(pathsFor({}, process.platform, home), bundleAt(home), createRedactor(home))
  expect(problems).toEqual([expect.stringContaining('No working coding agent')])
  expect(readLoginEnvironment).toHaveBeenCalledOnce()
})
