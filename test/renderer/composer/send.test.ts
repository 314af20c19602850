// @vitest-environment happy-dom
import { getDefaultStore } from 'jotai'
import { expect, test, vi } from 'vitest'
import { ok } from '#core/result.ts'
import { draftOf, NOTHING_ATTACHED } from '#renderer/features/composer/draft.ts'
import { send } from '#renderer/features/composer/send.ts'
import { startupAtom } from '#renderer/state/app.ts'
import { bridge } from '#renderer/state/bridge.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: {} }))

const store = getDefaultStore()

test.each([
  ['goes once, when the store has opened', 'ready', '', [['Early']], ''],
  ['stays if a stored draft joins it', 'ready', 'Stored', [], 'Stored\n\nEarly'],
  ['stays if the store does not open', 'failed', '', [], 'Early'],
])('a message from the remembered view %s', async (session, state, stored, sent, left) => {
  const loaded = Promise.withResolvers()
  const prompts = vi.fn(ok)
  Object.assign(bridge, {
    loadDraft: () => loaded.promise,
    loadAttached: async () => ok(NOTHING_ATTACHED),
    saveDraft: async () => ok(),
    sendPrompt: async ({ text }) => prompts(text),
  })
  store.set(startupAtom, { state: 'remembered' })
  draftOf(session).set('Early')
  const pressedTwice = Promise.all([send(session), send(session)])

  store.set(startupAtom, { state })
  loaded.resolve(ok(stored))
  await pressedTwice
  expect([prompts.mock.calls, draftOf(session).get()]).toEqual([sent, left])
})
