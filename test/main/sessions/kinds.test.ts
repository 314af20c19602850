import { expect, test } from 'vitest'
import { conversationOf } from '#main/host/sessions/session.ts'
import { fakeCommand, startOwner, until } from '../../support/services.ts'

const SETTINGS = { agents: { echo: fakeCommand('echo') } }

test('a session’s kind follows from its agent, and only a conversation has a conversation’s controls', async () => {
  const { sessions, folder } = await startOwner(SETTINGS)
  const all = ['echo', 'terminal', 'command'].map((agent) => sessions.adopt({ agent, folder }))
  expect(all.map(({ kind }) => kind)).toEqual(['conversation', 'terminal', 'command'])
  expect(all.map((session) => conversationOf(session).ok)).toEqual([true, false, false])
  expect(sessions.beginImport(all[1].view().id).error).toMatch(/is a terminal/)
})

test('a message to a session that is being imported waits for the import’s run to end', async () => {
  const { sessions, store, folder, items } = await startOwner(SETTINGS)
  sessions.adopt({ id: 's', agent: 'echo', folder })
  const importing = sessions.beginImport('s').value
  await store.write({ op: 'begin-run', session: 's', format: 'lines' })
  expect(sessions.get('s').value.kind).toBe('import')
  importing.submit('Typed meanwhile')
  const noted = importing.note({ type: 'notice', level: 'info', text: 'Noted meanwhile' })
  await store.write({ op: 'append', session: 's', lines: [{ stream: 'stdout', ts: 1, text: 'Imported' }] })
  await store.write({ op: 'end-run', session: 's', exit: { type: 'exit', reason: 'exited' }, ts: 1 })
  const texts = () => items('s').map(({ text }) => text)
  const imported = ['Imported', 'Exited with code 0.']
  expect([texts(), importing.view().queue.length]).toEqual([imported, 1])

  importing.finish()
  await noted
  expect(sessions.get('s').value.kind).toBe('conversation')
  await until(() => texts().slice(0, 4)).toEqual([...imported, 'Noted meanwhile', 'Typed meanwhile'])
})

test('a command from an earlier launch says why it does not run again', async () => {
  const { sessions, folder } = await startOwner({})
  const session = sessions.adopt({ agent: 'command', folder })
  session.wake()
  await until(() => session.view().failure?.message).toMatch(/Retry the workstream/)
})
