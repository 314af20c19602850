// @vitest-environment happy-dom
import { fireEvent, render, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { WorkReview } from '#renderer/features/workstreams/work-review.tsx'

vi.mock('#renderer/state/bridge.ts', () => ({
  bridge: {
    workDiff: async () => ({ ok: true, value: { files: [], total: 0 } }),
    rejectWork: async () => ({ ok: false, error: 'The run has stopped.' }),
  },
}))

test('a comment that could not be sent back stays, with the reason', async () => {
  const onClose = vi.fn()
  render(<WorkReview batch={{ id: 'batch' }} work={{ id: 'a', title: 'A', can: ['reject'] }} onClose={onClose} />)
  fireEvent.click(await screen.findByText('Send back…'))
  fireEvent.change(screen.getByLabelText('Comment'), { target: { value: 'Name it better.' } })
  fireEvent.click(screen.getByText('Send back'))
  await screen.findByText('The run has stopped.')
  expect(screen.getByLabelText('Comment').value).toBe('Name it better.')
  expect(onClose).not.toHaveBeenCalled()
})
