import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, tool } from './support/machine.ts'

test.use({ agents: ['opencode'] })

/** opencode sets up its database on a first start. */
const STARTED = { timeout: 60_000 }

/** The real opencode, defined as a user would define any ACP agent, and kept off the network. */
function defineOpencode(machine) {
  const config = {
    model: 'anthropic/claude-sonnet-4-5',
    enabled_providers: ['anthropic'],
    share: 'disabled',
    permission: { bash: 'ask', edit: 'ask' },
    provider: { anthropic: { options: { baseURL: `${machine.model.url}/v1`, apiKey: 'dummy-key' } } },
  }
  const off = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'].map((name) => [
    `OPENCODE_DISABLE_${name}`,
    '1',
  ])
  const env = {
    ...Object.fromEntries(off),
    npm_config_offline: 'true',
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
  }
  machine.settings({ agents: { mine: { command: ['opencode', 'acp', '--pure'], protocol: 'acp', env } } })
  // It downloads ripgrep when it finds none, and nothing here searches.
  machine.write('bin/rg', '#!/bin/sh\nexit 1\n', { mode: 0o755 })
  machine.write('.bash_profile', `export PATH=${machine.home}/bin:${machine.env.PATH}\n`)
}

const shell = (command) => tool('bash', { command, description: 'Run a command' })

test('an ACP agent from settings asks, hears why it was denied, stops and resumes', { tag: '@full' }, async ({
  machine,
}) => {
  test.slow()
  defineOpencode(machine)
  machine.script({
    allow: [shell('touch allowed.txt'), { text: 'Made it.' }],
    deny: [shell('touch denied.txt')],
    instead: [{ text: 'A database, then.' }],
    slow: [{ text: 'This goes on and on', beforeGate: 'This goes', gate: new Promise(() => {}) }],
    recall: [({ raw }) => ({ text: raw.includes('marmalade') ? 'I remember.' : 'I forgot.' })],
  })
  const first = await machine.launch(machine.folder, '--agent', 'mine', '--prompt', '[[allow]] The word is marmalade')
  await expect(first.approval).toContainText('touch allowed.txt', STARTED)
  await first.button('Allow').click()
  await expect(first.turns).toHaveText([/\$0\.00/])
  expect(existsSync(join(machine.folder, 'allowed.txt'))).toBe(true)

  await first.choose('Model', 'Anthropic/Claude Opus 4.6')
  await first.send('[[deny]] Make another')
  await first.page.getByRole('textbox', { name: 'What to do instead' }).fill('[[instead]] use a database')
  await first.page.keyboard.press('Enter')
  await expect(first.transcript).toContainText('A database, then.')
  await expect(first.turns).toHaveCount(2)
  expect(existsSync(join(machine.folder, 'denied.txt'))).toBe(false)
  expect(machine.model.requests.at(-1).model).toBe('claude-opus-4-6')

  await first.send('[[slow]] Ramble')
  await expect(first.transcript).toContainText('This goes')
  await first.button('Stop').click()
  await expect(first.turns.last()).toContainText('Stopped')
  await first.quit()

  const second = await machine.launch()
  await second.send('[[recall]] What was the word?')
  await expect(second.transcript).toContainText('I remember.', STARTED)
  await expect(second.transcript.getByText('Made it.')).toHaveCount(1)
})

test('a program that does not speak ACP is named as such', { tag: '@full' }, async ({ machine }) => {
  machine.settings({ agents: { mine: { command: ['cat'], protocol: 'acp' } } })
  const box = await machine.launch(machine.folder, '--agent', 'mine', '--prompt', 'Hello')
  await expect(box.turns).toContainText('does not speak the Agent Client Protocol')
})
