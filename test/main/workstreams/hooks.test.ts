import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { until } from '../../support/services.ts'
import { startRepository } from './harness.ts'

const NO_SECRETS = 'if git diff --cached --name-only --diff-filter=A | grep secret; then echo No secrets; exit 1; fi'

test('the user’s hooks judge each commit, and the agent is told of a refusal', async () => {
  const project = await startRepository({ '.gitignore': 'specs\n.hooks\n' })
  // As with Husky, the folder is generated, so no worktree has it.
  project.git('config', 'core.hooksPath', '.hooks')
  project.hook('pre-commit', `sleep 600 &\n${NO_SECRETS}`, '.hooks')
  project.hook('commit-msg', 'echo Checked-by: hook >> "$1"', '.hooks')
  const states = await project.run({
    mends: 'build: touch a.txt a.secret\nrepair: echo "$PROMPT" | grep -q "^No secrets" && echo a.secret >> .gitignore',
    never: 'build: touch b.secret\nrepair: true',
    bypasses: 'build: touch c.secret; git add .; git commit -qnm Own\nrepair: true',
  })
  expect(states).toEqual({ mends: 'merged', never: 'failed', bypasses: 'failed' })
  for (const id of ['never', 'bypasses']) expect(project.one(id).problem).toContain('\nNo secrets\n')
  expect(project.git('ls-tree', '-r', '--name-only', 'main')).toBe('.gitignore\na.txt\n')
  expect(project.git('log', '-1', '--format=%B', 'main^2')).toMatch(/^mends\n\nBuilt from.*\nChecked-by: hook/)
  expect(project.git('log', '--all', '--merges', '--format=%s')).not.toContain('Merge bypasses')
})

test('a commit with hooks passes the policy, since they can run what the agent wrote', async () => {
  const project = await startRepository()
  project.hook('pre-commit', 'touch "$HOME/hooked"')
  const single = await project.startSingle('build: echo a > a.txt')
  project.session(single.session).setMode('plan')
  const merging = single.merge()
  const asking = () => single.view().asking && project.session(single.view().asking)
  await until(() => asking()?.view().approvals[0]?.subject.command).toMatch(/^git commit /)
  expect(existsSync(join(project.home, 'hooked'))).toBe(false)
  asking().answer(asking().view().approvals[0].id, { verdict: 'allow' })
  expect([await merging, existsSync(join(project.home, 'hooked'))]).toEqual(['merged', true])
})

test.runIf(IS_FULL)('a single session is told of a hook that refuses its merge', async () => {
  const project = await startRepository()
  project.hook('pre-commit', 'test ! -e secret || { echo "repair: mv secret public"; exit 1; }')
  const single = await project.startSingle('build: touch secret')
  expect([await single.merge(), project.merges()]).toEqual(['open', []])
  expect([await single.merge(), project.read('secret'), project.read('public')]).toEqual(['merged', null, ''])
})
