// @vitest-environment happy-dom
import { act, fireEvent, render, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { fail, ok } from '#core/result.ts'
import { ServerForm } from '#renderer/features/builder/server-form.tsx'

const checks = vi.hoisted(() => [])
vi.mock('#renderer/state/bridge.ts', () => ({
  bridge: {
    configureBuilder: async () => ({ ok: true }),
    listBuilderModels: () => new Promise((resolve) => checks.push(resolve)),
  },
}))

test('a slow check of the server before does not speak for the one that is saved now', async () => {
  render(<ServerForm settings={{}} />)
  const save = () => act(async () => fireEvent.submit(screen.getByRole('form')))
  await save()
  await save()
  await act(async () => checks[1](ok(['small'])))
  await act(async () => checks[0](fail('The server did not answer.')))
  expect(screen.getByRole('status').textContent).toBe('Saved. The server lists 1 model.')
})

test('the server’s models are shown, and choosing one saves it', async () => {
  render(<ServerForm settings={{}} />)
  const models = Array.from({ length: 15 }, (_, at) => `model-${at}`)
  await act(async () => fireEvent.submit(screen.getByRole('form')))
  await act(async () => checks.at(-1)(ok(models)))
  expect(screen.getByRole('group').textContent).toContain('and 3 more')
  await act(async () => fireEvent.click(screen.getByRole('button', { name: 'model-1' })))
  await act(async () => checks.at(-1)(ok(models)))
  expect(screen.getByRole('status').textContent).toContain('with model-1 among them')
})
