import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createGate } from '../support/model-server/index.ts'
import { expect, test, tool } from './support/machine.ts'

test('the Plan panel follows the to-do list, and has it again after a restart', async ({ machine }) => {
  const { gate, release } = createGate()
  const todos = (...states) =>
    tool('TodoWrite', {
      todos: states.map((status, n) => ({ content: `Part ${n + 1}`, activeForm: 'Working', status })),
    })
  machine.settings({
    agents: { claude_local: { args: ['--tools=TodoWrite'], env: { CLAUDE_CODE_ENABLE_TASKS: 'false' } } },
  })
  machine.script({
    default: [
      todos('in_progress', 'pending'),
      { ...todos('completed', 'in_progress'), text: 'Next part.', gate },
      { text: 'Done.' },
    ],
  })
  const first = await machine.launch(machine.folder, '--prompt', 'Go')
  await expect(first.page.getByRole('tabpanel', { name: 'Plan' })).toContainText(/0 of 2 done.*Part 1.*Part 2/)
  release()
  await expect(first.page.getByRole('tabpanel', { name: 'Plan' })).toContainText('1 of 2 done')
  await first.quit()

  const second = await machine.launch()
  await second.button('Hide the side panel').click()
  await second.shot('strip')
  await second.button('Show the plan, 1 of 2 done').click()
  await expect(second.page.getByRole('tabpanel', { name: 'Plan' })).toContainText('Part 2')
})

test('a file opens in the user’s editor at its line, whatever its name holds', async ({ machine }) => {
  const name = '-a $(b) {line}.txt'
  machine.write(`storefront/${name}`, '')
  const editor = machine.write(
    'my editor',
    '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/opened.tmp"; mv "$HOME/opened.tmp" "$HOME/opened"\n',
    { mode: 0o755 },
  )
  const opened = machine.write('opened', '')
  const box = await machine.launch(machine.folder)
  await box.button('Settings').click()
  await box.page.getByLabel('Editor command').fill(`"${editor}" +{line}`)
  await box.page.keyboard.press('Enter')
  await expect(box.page.getByText(/^Files open with/)).toBeVisible()

  const [{ id }] = await box.sessions()
  await box.call('openFile', { session: id, path: name, line: 7 })
  await expect.poll(() => readFileSync(opened, 'utf8')).toBe(`+7\n${join(machine.folder, name)}\n`)
  await expect(box.call('openFile', { session: id, path: 'gone.txt' })).rejects.toThrow('no longer there')
})
