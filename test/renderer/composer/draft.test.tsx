// @vitest-environment happy-dom
import { act, render, renderHook, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { validateCall } from '#core/contract/calls.ts'
import { pageOperations } from '#core/contract/contract.ts'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { fail, ok } from '#core/result.ts'
import { forgetRemovedSessions } from '#renderer/app/forget-sessions.ts'
import { useComments } from '#renderer/features/changes/comments.tsx'
import { attachedOf, draftOf, typeDraft } from '#renderer/features/composer/draft.ts'
import { bridge } from '#renderer/state/bridge.ts'
import { Toast } from '#renderer/ui/toast.tsx'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: {} }))

const listeners = {}
Object.assign(bridge, {
  on: (name, listener) => Object.assign(listeners, { [name]: listener }),
  loadDraft: async () => ok(''),
  loadAttached: async () => ok({ images: [], pastes: [] }),
  saveDraft: vi.fn(async () => ok()),
  expectPrompt: vi.fn(async () => ok()),
  saveAttached: async (input) => {
    const call = validateCall(pageOperations, 'saveAttached', input)
    return call.ok ? ok() : call
  },
})
const images = (count) => Array(count).fill('data:image/png;base64,AAAA')

test('what was unsent in a deleted session goes with it, and that of others stays', () => {
  forgetRemovedSessions()
  for (const session of ['gone', 'kept']) {
    draftOf(session).set('Hello')
    attachedOf(session).set({ images: images(1), pastes: [] })
    const { result } = renderHook(() => useComments(session))
    act(() => result.current.add({ path: 'a.ts', line: 1, code: 'a', text: 'Why?' }))
  }
  act(() => listeners.sessionRemoved('gone'))
  expect(Object.keys(JSON.parse(localStorage.getItem('review-comments')))).toEqual(['kept'])
  expect([draftOf('gone').get(), attachedOf('gone').get().images]).toEqual(['', []])
  expect(draftOf('kept').get()).toBe('Hello')
})

test('a key that comes before the stored draft never takes its place', async () => {
  vi.spyOn(bridge, 'loadDraft').mockResolvedValueOnce(ok('Stored'))
  bridge.saveDraft.mockClear()
  draftOf('early').set('K')
  await expect.poll(() => bridge.saveDraft).toHaveBeenCalled()
  expect(bridge.saveDraft.mock.calls).toEqual([[{ session: 'early', text: 'Stored\n\nK' }]])
})

test('a draft that could not be read is not overwritten, and is joined once it can be', async () => {
  render(<Toast />)
  vi.spyOn(bridge, 'loadDraft').mockResolvedValueOnce(fail('The store is busy.')).mockResolvedValueOnce(ok('Stored'))
  bridge.saveDraft.mockClear()
  draftOf('unread').set('K')
  await screen.findByText(/is not saved.*could not be read, and is kept.*store is busy/)
  expect(bridge.saveDraft).not.toHaveBeenCalled()
  draftOf('unread').set('Ke')
  await expect.poll(() => bridge.saveDraft.mock.calls).toEqual([[{ session: 'unread', text: 'Stored\n\nKe' }]])
})

test('a draft that holds the images of several messages is saved', async () => {
  expect(await bridge.saveAttached({ session: 'one', attached: { images: images(60), pastes: [] } })).toEqual(ok())
})

test.each([
  ['60 images', { images: images(61), pastes: [] }],
  ['1000 pastes', { images: [], pastes: Array(1001).fill('text') }],
  ['longer than a message', { images: [], pastes: Array(3).fill('x'.repeat(MAX_LINE_BYTES / 2)) }],
])('a draft past its limit (%s) stays in the composer, and says that it is not saved', async (limit, attached) => {
  render(<Toast />)
  attachedOf('full').set(attached)
  await screen.findByText(new RegExp(`is not saved.*${limit}`))
  expect(attachedOf('full').get()).toBe(attached)
})

test('typing tells a session’s host once that a message is coming', () => {
  for (const session of ['first', 'second']) for (const text of ['H', 'He']) typeDraft(session, text)
  expect(bridge.expectPrompt.mock.calls).toEqual([[{ session: 'first' }], [{ session: 'second' }]])
  expect(draftOf('second').get()).toBe('He')
})
