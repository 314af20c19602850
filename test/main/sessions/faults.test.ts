import { cpSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { serveContract } from '../../support/contract.ts'
import { initRepository } from '../../support/git.ts'
import { NODE, startHelpersWithNode } from '../../support/plain-node.ts'
import { startOwner } from '../../support/services.ts'

const AGENT = join(import.meta.dirname, '../../support/streaming-agent.mjs')

/** A session whose agent has had one turn, and is still up. */
async function startSession(prepare) {
  startHelpersWithNode()
  const owner = await startOwner({ agents: { streaming: { command: [NODE, AGENT], protocol: 'acp' } } })
  prepare?.(owner)
  const { must } = await (await serveContract(owner))()
  const { id: session } = await must('createSession', { agent: 'streaming', folder: owner.folder, prompt: 'say=hello' })
  const rest = () => must('waitForRest', { session })
  const send = (text) => must('sendPrompt', { id: crypto.randomUUID(), session, text })
  await rest()
  return { ...owner, must, session, rest, send }
}

test('a folder that vanishes under an agent gets one message, and the work goes on when it is back', async () => {
  const { folder, must, session, rest, send, items } = await startSession(({ folder, home }) =>
    initRepository(folder, home).commit({ 'README.md': '# Shop\n' }),
  )
  const written = () => readdirSync(folder).filter((name) => name.endsWith('.txt'))
  const away = `${folder}-away`

  renameSync(folder, away)
  await send('write')
  expect(await rest()).toMatchObject({
    error: `This session’s folder, ${folder}, is gone.`,
    session: { failure: { kind: 'no-folder' }, queue: [{ text: 'write' }] },
  })
  expect(existsSync(folder)).toBe(false)
  renameSync(away, folder)
  await must('retry', { session })
  expect([(await rest()).outcome, written().length]).toEqual(['completed', 1])

  // As after a disk is mounted again: the path is the same, and the folder that the agent stands in is not.
  renameSync(folder, away)
  cpSync(away, folder, { recursive: true })
  rmSync(away, { recursive: true })
  await send('write')
  expect([(await rest()).outcome, written().length]).toEqual(['completed', 2])
  expect((await must('changes', { session })).files.map(({ path }) => path).sort()).toEqual(written().sort())
  expect(items(session).filter(({ kind, level }) => kind === 'notice' && level !== 'info')).toEqual([])
})

test('a prompt is stored before the agent gets it, and before its sender hears that it is taken', async () => {
  const { home, paths, send, rest } = await startSession()
  const wasGot = () => existsSync(join(home, 'ledger'))
  const other = new DatabaseSync(paths.database, { timeout: 30_000 })
  other.exec('BEGIN IMMEDIATE')
  const sending = send('note=got')
  const early = [await Promise.race([sending.then(() => 'taken'), delay(300, 'waits')]), wasGot()]
  other.close()
  expect(early).toEqual(['waits', false])
  await sending
  expect([(await rest()).outcome, wasGot()]).toEqual(['completed', true])
})
