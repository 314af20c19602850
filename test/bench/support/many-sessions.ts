import { join } from 'node:path'
import { expect } from '../../e2e/support/machine.ts'
import { generateHistory } from '../../support/gen-history.ts'

const PROJECTS = 100

/** Adds imported sessions of about 30 kB, fifty to a project, until the machine has this many. Gives all, newest first. */
export async function growSessions(machine, count) {
  const listed = async () => (await machine.cli('sessions', '--json')).json()
  const history = join(machine.home, `history-${count}`)
  for (let seed = (await listed()).length; seed < count; seed++) {
    generateHistory(history, { seed: seed + 1, mb: 0.03, cwd: `/projects/p${Math.floor(seed / 50) % PROJECTS}` })
  }
  expect((await machine.cli('import', history)).code).toBe(0)
  const sessions = await listed()
  expect(sessions).toHaveLength(count)
  return sessions
}
