import assert from 'node:assert/strict'
import { hash } from 'node:crypto'
import { join } from 'node:path'
import { generateHistory } from '../../support/gen-history.ts'
import { waitFor } from './kills.ts'
import { readItems } from './shown.ts'

/** The first is stored in several batches. */
const FILES_MB = [4, 0.3, 0.3]
const IMPORT_GUESS_MS = 400
/** The later ones fall in an import that takes up what a kill left. */
const KILLS_IN_ONE = 3

/** Kills in the imports of three conversations, which must end up as an undisturbed import leaves them. */
export async function killInImports(rig, kills) {
  const history = join(rig.home, 'history')
  for (const [seed, mb] of FILES_MB.entries()) generateHistory(history, { mb, seed, cwd: rig.folder })
  rig.own()
  const startImport = () => rig.call('importHistory', { folder: rig.onHost(history) })
  const status = () => rig.must('importStatus')

  async function countLines() {
    let lines = 0
    for (const { id: session } of await rig.listSessions())
      lines += (await rig.must('rawPage', { session, anchor: 'end' })).rows.at(-1).position
    return lines
  }

  /** Imports what is missing, and gives what is then stored, without what differs from one import to the next. */
  async function importAll() {
    const { error, value } = await startImport()
    assert.deepEqual([error, value?.findings, value?.interrupted], [undefined, [], false])
    const conversations = {}
    const sessions = await rig.listSessions()
    assert.equal(sessions.length, FILES_MB.length)
    for (const { id, nativeId, title, usage } of sessions) {
      const items = (await readItems(rig, id)).filter(({ kind }) => kind !== 'notice')
      const contents = items.map(({ kind, text, action, observation }) => [kind, text, action, observation])
      const tokens = [usage.inputTokens, usage.outputTokens, usage.cachedTokens]
      conversations[nativeId] = { title, tokens, items: items.length, sum: hash('sha1', JSON.stringify(contents)) }
    }
    return conversations
  }

  async function deleteAll() {
    await rig.look()
    await rig.shown.check(rig)
    const sessions = await rig.listSessions()
    for (const { id } of sessions) await rig.must('deleteSession', { session: id })
    await rig.look()
    for (const { id } of sessions) rig.shown.forget(id)
  }

  const whole = await importAll()
  const allLines = await countLines()
  while (!kills.areDone()) {
    await deleteAll()
    for (let made = 0, isUnfinished = true; isUnfinished && made < KILLS_IN_ONE && !kills.areDone(); made++) {
      kills.begin(made === 0 ? 'new' : 'taken up')
      let reply = null
      void startImport().then((given) => (reply = given))
      await waitFor('the import to begin', async () => reply || (await status()).state === 'running', 1)
      await kills.pause(IMPORT_GUESS_MS)
      await rig.look()
      const wasRunning = reply === null
      rig.kill()
      await rig.recover()
      await waitFor('the import to stop', async () => (await status()).state !== 'running')
      isUnfinished = (await countLines()) < allLines
      if (kills.isOfClient) assert(!isUnfinished, 'The import has ended with its window.')
      kills.end(wasRunning && (kills.isOfClient || isUnfinished))
      await rig.shown.check(rig)
      await rig.expectOnly()
    }
    assert.deepEqual(await importAll(), whole)
  }
  await rig.expectSound()
}
