// @vitest-environment happy-dom
import { fireEvent, render, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { WorkVerdict } from '#renderer/features/workstreams/work-verdict.tsx'

vi.mock('#renderer/state/bridge.ts', () => ({
  bridge: { rejectWork: async () => ({ ok: false, error: 'The run has stopped.' }) },
}))

const placed = { batch: { id: 'batch', options: {} }, work: { id: 'a', can: ['approve', 'reject'] } }

test('a comment that could not be sent back stays, with the reason', async () => {
  render(<WorkVerdict {...placed} isOnScreen />)
  fireEvent.click(screen.getByText('Send back…'))
  fireEvent.change(screen.getByLabelText('Comment'), { target: { value: 'Name it better.' } })
  fireEvent.click(screen.getByText('Send back'))
  await screen.findByText('The run has stopped.')
  expect(screen.getByLabelText('Comment').value).toBe('Name it better.')
})

test('only work that is on screen can be approved', () => {
  const { rerender } = render(<WorkVerdict {...placed} isOnScreen={false} />)
  expect(screen.queryByText('Approve and merge')).toBeNull()
  rerender(<WorkVerdict {...placed} isOnScreen />)
  expect(screen.getByText('Approve and merge')).toBeDefined()
})
