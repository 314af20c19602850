// @vitest-environment happy-dom
import { fireEvent, render, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { ok } from '#core/result.ts'
import { AgentForm } from '#renderer/features/settings/agent-form.tsx'

function save(settings, edit = () => {}) {
  const onSave = vi.fn(async () => ok())
  render(
    <AgentForm label="Edit" custom={'command' in settings} settings={settings} onSave={onSave} onClose={vi.fn()} />,
  )
  edit()
  fireEvent.submit(screen.getByRole('form'))
  return onSave.mock.lastCall?.[0]
}

test.each(['$ ', ' x', '"quoted"', 'one\ntwo', 'key\r\nend=', 'C:\\new'])(
  'a variable of %j stays as it is when another is added',
  (value) => {
    const { env } = save({ env: { A: value } }, () => {
      const field = screen.getByLabelText('Environment')
      fireEvent.change(field, { target: { value: `${field.value}\nB=b` } })
    })
    expect(env).toEqual({ A: value, B: 'b' })
  },
)

test.each(['command', 'args'])('%s with a line break stays as it is', (name) => {
  const words = ['sh', '-c', 'cd app\nexec agent']
  expect(save({ name: 'Mine', [name]: words })[name]).toEqual(words)
})
