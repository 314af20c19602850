// @vitest-environment happy-dom
import { render, screen } from '@testing-library/react'
import { getDefaultStore } from 'jotai'
import { expect, test, vi } from 'vitest'
import { FolderField } from '#renderer/features/start/folder-field.tsx'
import { StartScreen } from '#renderer/features/start/start-screen.tsx'
import { bootedAppAtom } from '#renderer/state/app.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: { checkAgents: async () => ({ ok: true }) } }))
vi.mock('#renderer/features/start/waiting-list.tsx', () => ({ WaitingList: () => null }))
vi.mock('idb-keyval', () => ({ get: async () => undefined }))
vi.mock('#renderer/features/history/import-offer.tsx', () => ({ ImportOffer: () => null }))

function boot(state) {
  const demo = { id: 'demo', demo: true, availability: { state: 'found' } }
  const agents = [demo, { id: 'codex', name: 'Codex', models: [], availability: { state, searched: [] } }]
  getDefaultStore().set(bootedAppAtom, { home: '/home/ada', agents, accounts: [], projects: [], settings: {} })
}

test.each([
  ['missing', 'No agent yet?'],
  ['checking', 'Want a look around first?'],
  ['found', 'Want a look around first?'],
])('with an agent that is %s, the demo is offered with “%s”', (state, name) => {
  boot(state)
  render(<StartScreen />)
  expect(screen.queryByRole('heading', { name })).not.toBeNull()
})

test.each([
  [
    ['~/shop/web', '~/blog/web', '~/work/cobweb'],
    ['shop/web', 'blog/web', 'cobweb'],
  ],
  [
    ['~/a/src/ui', '~/b/src/ui', '/ui', '~'],
    ['a/src/ui', 'b/src/ui', '/ui', '~'],
  ],
  [
    ['C:\\shop\\web', 'D:\\shop\\web'],
    ['C:\\shop\\web', 'D:\\shop\\web'],
  ],
])('the recent folders %j can be told apart', (recent, names) => {
  boot('found')
  render(<FolderField folder="" recent={recent} onChange={() => {}} />)
  expect(recent.map((path) => screen.getByTitle(path).textContent.trim())).toEqual(names)
})
