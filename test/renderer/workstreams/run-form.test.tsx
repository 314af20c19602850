// @vitest-environment happy-dom
import { fireEvent, render, screen, waitFor } from '@testing-library/react'
import { getDefaultStore } from 'jotai'
import { expect, test, vi } from 'vitest'
import { ok } from '#core/result.ts'
import { draftAtom } from '#renderer/features/workstreams/draft.ts'
import { RunForm } from '#renderer/features/workstreams/run-form.tsx'
import { bootedAppAtom } from '#renderer/state/app.ts'
import { bridge } from '#renderer/state/bridge.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: { on: () => () => {} } }))

const store = getDefaultStore()
const spec = { id: 'a', file: 'a.md', title: 'A', requiredCapabilities: [], dependsOn: [] }
const inspection = { repository: '/shop', specsFolder: '/shop/specs', specs: [spec], problems: [], warnings: [] }

function openForm(folder) {
  const agents = [{ id: 'demo', name: 'Demo', demo: true, availability: { state: 'found' } }]
  store.set(bootedAppAtom, { home: '/home', agents, projects: [] })
  store.set(draftAtom, { folder, specs: '', mode: 'edits', atOnce: 4, review: false })
  Object.assign(bridge, {
    checkAgents: async () => ok(),
    inspectSpecs: async () => ok(inspection),
    latestPlan: async () => ok({ reviews: [] }),
    loadCommands: async () => ok({ setup: '', copy: [] }),
    saveCommands: async () => ok(),
    trustFolder: vi.fn(async () => ok()),
    untrustedFiles: vi.fn(async () => ok([])),
    planSpecs: vi.fn(async () => ok()),
    startBatch: vi.fn(async () => ok({ id: 'batch' })),
  })
  render(<RunForm />)
}

test('trusting a folder in order to plan does not run its specs', async () => {
  openForm('/shop')
  bridge.untrustedFiles.mockResolvedValueOnce(ok(['.mcp.json']))
  fireEvent.click(await screen.findByText('Propose a plan'))
  fireEvent.click(await screen.findByText('Trust and start'))
  await waitFor(() => expect(screen.queryByRole('dialog')).toBeNull())
  expect(bridge.trustFolder).toHaveBeenCalledWith({ folder: '/shop', agents: ['demo'] })
  expect(bridge.planSpecs).toHaveBeenCalledOnce()
  expect(bridge.startBatch).not.toHaveBeenCalled()
})

test('an option that is chosen while the demo is being made is kept', async () => {
  openForm('')
  bridge.makeDemoRepository = async () => ok('/sample')
  fireEvent.click(screen.getByText('Try the demo'))
  fireEvent.click(screen.getByLabelText('Review each diff before it merges'))
  await screen.findByDisplayValue('/sample')
  expect(store.get(draftAtom).review).toBe(true)
})
