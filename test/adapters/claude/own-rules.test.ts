import { expect, test } from 'vitest'
import { areAllowing } from '#adapters/claude/own-rules.ts'

test.each([
  ['Bash(ls:*)', 'ls', true],
  ['Bash(npm test:*)', 'npm test -- cart | tail -5', true],
  ['Bash(npm run *)', 'cd web && npm run lint', true],
  ['Bash(git commit:*)', `git commit -m "$(cat <<'END'\nFix\nEND\n)"`, true],
  ['Bash(make)', 'make', true],
  ['Bash', 'rm -r tools', true],
  ['Bash(ls:*)', 'rm -r tools', false],
  ['Bash(ls:*)', 'lsof', false],
  ['Bash(ls:*)', 'ls; rm -r tools', false],
  ['Bash(make)', 'make deploy', false],
  ['Bash(make)', 'cat /etc/hosts', false],
  ['Read', 'ls', false],
])('the allow rule %s leaves “%s” to Claude: %s', (rule, command, expected) => {
  const request = { tool: 'Bash', subject: { kind: 'command', command } }
  const folders = { cwd: '/h/p', home: '/h' }
  expect(areAllowing([{ behavior: 'allow', rule }], request, folders)).toBe(expected)
  expect(areAllowing([{ behavior: 'ask', rule }], request, folders)).toBe(false)
})
