// @vitest-environment happy-dom
import { act, fireEvent, render, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { fail, ok } from '#core/result.ts'
import { Dialog, RefusableDialog } from '#renderer/ui/dialog.tsx'
import { Toast } from '#renderer/ui/toast.tsx'

const submit = () => fireEvent.submit(screen.getByRole('dialog').querySelector('form'))

function openRefusable() {
  const answers = []
  const onClose = vi.fn()
  const onSubmit = () => new Promise((resolve) => answers.push(resolve))
  const { unmount } = render(<RefusableDialog title="Why?" action="Send" {...{ onSubmit, onClose }} />)
  return { answers, onClose, unmount }
}

test('a form around a dialog is not submitted with it', () => {
  const [outer, inner] = [vi.fn(), vi.fn()]
  render(
    <form onSubmit={outer}>
      <Dialog title="Sure?" action="Yes" onSubmit={inner} onClose={() => {}} />
    </form>,
  )
  submit()
  expect(inner).toHaveBeenCalledOnce()
  expect(outer).not.toHaveBeenCalled()
})

test('a refused action keeps its dialog, and runs once at a time until it succeeds', async () => {
  const { answers, onClose } = openRefusable()
  submit()
  submit()
  expect(answers).toHaveLength(1)
  await act(async () => answers[0](fail('No.')))
  expect(screen.getByRole('alert').textContent).toBe('No.')
  expect(onClose).not.toHaveBeenCalled()
  submit()
  await act(async () => answers[1](ok()))
  expect(onClose).toHaveBeenCalledOnce()
})

test('a refusal that comes after the dialog was closed is still shown', async () => {
  const { answers, unmount } = openRefusable()
  submit()
  unmount()
  render(<Toast />)
  await act(async () => answers[0](fail('No.')))
  expect(screen.getByRole('alert').textContent).toBe('No.')
})
