import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { startOwner, until } from '../../support/services.ts'
import { writeFiles } from './support.ts'

/** Set to make this a machine with no Node. */
const machine = vi.hoisted(() => ({ lacks: undefined }))
vi.mock('#main/host/processes/executable.ts', async (original) => {
  const real = await original()
  const findExecutable = async (command, ...rest) =>
    command === machine.lacks ? { ok: false, error: { searched: [] } } : real.findExecutable(command, ...rest)
  return { ...real, findExecutable }
})

const ECHO = `require('readline').createInterface(process.stdin).on('line', (line) =>
  console.log(['addon', line, process.argv[2], process.env.WORD].join(' ')))`

function startWith(agent, script, settings = {}) {
  return startOwner((home) => {
    writeFiles(join(home, '.config/signalbox/addons/acme'), {
      'addon.json': { id: 'acme', agents: [{ type: 'acme', name: 'Acme', command: 'node agent.js', ...agent }] },
      'agent.js': script,
    })
    writeFiles(join(home, 'project'), { 'agent.js': 'console.log("project")' })
    return settings
  })
}

test.each(['nothing', 'node'])(
  'an addon’s agent runs its own script at launch, on a machine that lacks %s',
  async (lacks) => {
    machine.lacks = lacks
    const settings = { agents: { acme: { args: ['--fast'], env: { WORD: 'set' } } } }
    const owner = await startWith({ capabilities: ['file_read'] }, ECHO, settings)
    const session = await owner.start('acme', { prompt: 'hello' })
    await until(() => session.lines('stdout')).toEqual(['addon hello --fast set'])
    expect(owner.catalog.list().at(-1)).toMatchObject({ name: 'Acme', custom: false, terminal: false })
    expect(owner.catalog.problem()).toBeUndefined()
    expect(owner.adapter('acme').capabilities).toEqual(['file_read'])

    await owner.addons.remove('acme')
    expect(owner.catalog.require('acme').ok).toBe(false)
    expect(session.items().at(-1).text).toContain('addon hello')
  },
)

test('an ACP agent is conversational', async () => {
  const { catalog } = await startWith({ protocol: 'ACP' }, '')
  expect(catalog.adapterOf('acme')).toMatchObject({ conversational: true, format: { id: 'acp' } })
})

test.each([
  [{}, {}, false],
  [{ artifacts: true }, {}, true],
  [{ artifacts: true }, { artifacts: false }, false],
  [{ protocol: 'acp' }, { artifacts: true }, true],
])('with %j in the manifest and %j in settings, artifacts are %s', async (manifest, acme, artifacts) => {
  const { catalog } = await startWith(manifest, '', { agents: { acme, codex_local: { artifacts: true } } })
  expect(catalog.list().at(-1)).toMatchObject({ id: 'acme', artifacts })
  expect(catalog.adapterOf('codex_local').artifacts).toBeUndefined()
  expect(catalog.problem()).toMatch(/no effect on “codex_local”/)
})

const NOTES_TTY = `require('fs').writeFileSync('tty.txt', String(process.stdin.isTTY)); process.stdin.resume()`

test('a terminal agent runs in a terminal, also in a session that is older than its addon', async () => {
  const owner = await startWith({ protocol: 'terminal' }, NOTES_TTY, { addons: { acme: { enabled: false } } })
  owner.sessions.adopt({ id: 'old', agent: 'acme', folder: owner.folder })
  await owner.addons.enable('acme', true)
  const session = owner.sessions.get('old').value
  session.wake()
  const note = join(owner.folder, 'tty.txt')
  await until(() => existsSync(note) && readFileSync(note, 'utf8')).toBe('true')

  // It must never fall back on the user's shell, which would take a prompt for a command.
  await owner.addons.enable('acme', false)
  await session.close('stopped')
  session.wake()
  await until(() => session.view().failure?.message).toMatch(/no agent “acme” any more/)
})
