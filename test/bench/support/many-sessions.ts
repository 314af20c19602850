import { randomUUID } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '../../e2e/support/machine.ts'
import { generateHistory } from '../../support/gen-history.ts'

const SESSIONS_IN_PROJECT = 50
const IDS = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\bmsg_\w+/g

/** Generating takes far longer than importing, so each project has the same conversations under ids of its own. */
function writeProject(folder, samples, project) {
  const prefix = randomUUID().slice(0, 8)
  const renamed = (id) => (id.startsWith('msg_') ? id + prefix : prefix + id.slice(prefix.length))
  for (const { sessionId, text } of samples) {
    const own = text.replace(IDS, renamed).replaceAll('/projects/sample', `/projects/p${project}`)
    writeFileSync(join(folder, `${renamed(sessionId)}.jsonl`), own.replace('Turn 1:', `Turn 1 of p${project}:`))
  }
}

/** Imports projects of fifty short sessions, until the machine has at least this many sessions. Gives them all. */
export async function growSessions(machine, count) {
  const listed = async () => (await machine.cli('sessions', '--json')).json()
  const samples = Array.from({ length: SESSIONS_IN_PROJECT }, (_, at) => {
    const options = { seed: at + 1, mb: 0.02, cwd: '/projects/sample' }
    const { file, sessionId } = generateHistory(join(machine.home, 'samples'), options)
    return { sessionId, text: readFileSync(file, 'utf8') }
  })
  const history = join(machine.home, `history-${count}`)
  mkdirSync(history)
  const first = Math.floor((await listed()).length / SESSIONS_IN_PROJECT)
  for (let project = first; project < count / SESSIONS_IN_PROJECT; project++) writeProject(history, samples, project)
  expect((await machine.cli('import', history)).code).toBe(0)
  const sessions = await listed()
  expect(sessions.length).toBeGreaterThanOrEqual(count)
  return sessions
}
