import { readdirSync } from 'node:fs'
import { initRepository } from '../../support/git.ts'
import { processesIn } from '../../support/processes-in.ts'
import { run } from './installing.ts'
import { bash, expect } from './machine.ts'

/** The writes are in a script, so that the sandbox meets them and not the guard. Each leaves a record of its error. */
const TRY_TO_LEAVE = 'touch "$HOME/left-by-$1" 2> "$1.txt"\necho "exit $?" >> "$1.txt"\n'
const REFUSED = /Read-only file system\nexit 1\n$/

const SPEC = `---
verify: sh try.sh verify && grep -q Read-only verify.txt && rm verify.txt
---
# One

[[build]]
`

/**
 * Has an installed command build one spec to a merge, with Claude Code in `auto` and no display. The agent, a git hook
 * and the spec's check each try to write in the home folder. `becomeUser` gives the options that run the command, once
 * the repository is there.
 */
export async function expectConfinedMerge(machine, command, becomeUser) {
  const repository = initRepository(machine.folder, machine.home)
  repository.identify()
  repository.commit({ 'specs/one.md': SPEC, 'try.sh': TRY_TO_LEAVE })
  repository.hook('pre-commit', 'sh try.sh hook && git add hook.txt')
  machine.script({ build: [bash('sh try.sh agent'), { text: 'It is built.' }] })
  const user = await becomeUser()
  const { DISPLAY: _display, XAUTHORITY: _key, ...env } = user.env
  const options = { ...user, env }
  const git = (...args) => run('git', args, options)

  const batch = JSON.parse(await run(command, ['run', '--agent', 'claude_local', '--mode', 'auto', '--json'], options))
  expect(batch).toMatchObject({ state: 'merged', workstreams: [{ id: 'one', state: 'merged' }] })
  expect(await git('log', '--merges', '--format=%s', 'main')).toBe('Merge one: One\n')
  expect(await git('show', 'main:agent.txt')).toMatch(REFUSED)
  expect(await git('show', 'main:hook.txt')).toMatch(REFUSED)
  const left = () => readdirSync(machine.home).filter((name) => name.startsWith('left-by-'))
  expect(left()).toEqual([])
  await expect.poll(() => processesIn(machine.home)).toEqual([])

  // Outside the sandbox, the same user can make the same write.
  await run('sh', ['try.sh', 'user'], options)
  expect(left()).toEqual(['left-by-user'])
}
