// The commands in this file and its fixtures are data. Nothing here runs one.
import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { guardCommand } from '#core/guard/guard.ts'
import { quote } from '#core/shell/walk/scope.ts'
import { MAX_LINE_LENGTH, MAX_NESTING } from '#core/shell/walk/walk.ts'

const place = { cwd: '/home/dev/project', home: '/home/dev' }
const SEED = 5

function fixtureLines(name) {
  const text = readFileSync(new URL(`../../fixtures/${name}`, import.meta.url), 'utf8')
  return text.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('# '))
}

/** The family that blocks a command, or else its verdict. */
function outcome(command, where = place) {
  const { verdict, family } = guardCommand(command, where)
  return verdict === 'block' ? family : verdict
}

const sample = ['guard-commands.jsonl', 'guard-unseen.jsonl']
  .flatMap((name) => fixtureLines(name))
  .map((line) => JSON.parse(line))
  .map((row) => [row.command, row.expect === 'block' ? row.family : 'allow'])

const cases = []
let heading = ''
for (const line of fixtureLines('guard-cases.txt')) {
  if (line.startsWith('## ')) heading = line.slice(3)
  else cases.push([line.replaceAll('⏎', '\n'), heading])
}

test.each([...sample, ...cases])('%j is judged %s', (command, expected) => {
  expect(outcome(command)).toBe(expected)
})

test('the reason names what would be lost', () => {
  expect(guardCommand('cd .. && rm -rf *', place)).toEqual({
    verdict: 'block',
    family: 'recursive_delete',
    reason: 'This command would delete the home folder /home/dev or what is in it.',
  })
})

test('a question about an empty variable names what could be lost, and the remedy', () => {
  expect(guardCommand('rm -rf "$HOME/$name"', place).reason).toMatch(/empty.* the home folder \/home\/dev .*:\?/)
  expect(guardCommand('cd "$dir"; rm -rf *', place).reason).toMatch(/empty.* everything in \/home\/dev\/project\./)
})

test('a byte order mark and CRLF line ends hide nothing', () => {
  expect(outcome('\uFEFFrm -rf /\r\nls\r\n')).toBe('recursive_delete')
})

describe('where the session runs', () => {
  test.each(['/var/www', '/var/www/site', '/opt/app', '/srv/app', '/usr/src/app', '/usr/local/src/app', '/app'])(
    'ordinary work passes in %s',
    (cwd) => {
      const where = { ...place, cwd }
      expect(outcome(`rm -rf node_modules ${cwd}/dist; chmod -R 777 cache; chown -R app .`, where)).toBe('allow')
      expect(outcome('rm -rf ../../../../etc', where)).toBe('recursive_delete')
    },
  )

  test.each(['/', '/home/dev', '/etc', '/usr'])('emptying %s is blocked even from inside it', (cwd) => {
    expect(outcome('rm -rf *', { ...place, cwd })).toBe('recursive_delete')
  })

  test.each([
    { cwd: '/Users/Ann Lee/project', home: '/Users/Ann Lee' },
    { cwd: '/data/people/ann/project', home: '/data/people/ann' },
    { cwd: '/var/lib/jenkins/project', home: '/var/lib/jenkins' },
    { cwd: '/root/project', home: '/root' },
    { cwd: 'C:\\Users\\ann\\project', home: 'C:\\Users\\ann' },
  ])('the home folder is known at $home', (where) => {
    for (const target of ['~', '"$HOME"', '..', '../..']) {
      expect(outcome(`rm -rf ${target}`, where)).toBe('recursive_delete')
    }
    expect(outcome('rm -rf dist ~/.cache/x; chmod 777 ~/x', where)).toBe('allow')
  })
})

describe('limits', () => {
  const megabyte = 'rm -rf / is only "text" here, $5 (really)\n'.repeat(25_000)

  test('a here-document of a megabyte is text, and what follows it is still judged', () => {
    expect(outcome(`cat > big.txt <<'EOF'\n${megabyte}EOF`)).toBe('allow')
    expect(outcome(`cat > big.txt <<EOF\n${megabyte}EOF\nrm -rf ~`)).toBe('recursive_delete')
  })

  test.each([
    ['a line past the length limit', `echo ${'a'.repeat(MAX_LINE_LENGTH)}`],
    ['deep substitutions', `${'echo $('.repeat(MAX_NESTING + 1)}ls${')'.repeat(MAX_NESTING + 1)}`],
    ['deep evals', `${'eval '.repeat(MAX_NESTING + 1)}ls`],
    ['unclosed substitutions', '$('.repeat(100_000)],
    ['a chain of wrappers', `${'sudo '.repeat(100_000)}ls`],
    ['a value that doubles', `a=x; ${'a=$a$a; '.repeat(64)}`],
    ['a file that doubles', `echo x > f; ${'cat f f > f; '.repeat(64)}`],
    ['braces that multiply', `echo ${'{a,b}'.repeat(64)}`],
    ['loops that multiply', `${'for a in 1 2 3 4; do '.repeat(20)}ls${'; done'.repeat(20)}`],
  ])('%s is a question', (_name, command) => {
    expect(outcome(command)).toBe('ask')
  })
})

describe('properties', () => {
  const wrap = fc.constantFrom(
    (line) => `bash -c ${quote(line)}`,
    (line) => `sudo -u root sh -c ${quote(line)}`,
    (line) => `eval ${quote(line)}`,
    (line) => `sh <<< ${quote(line)}`,
    (line) => `printf %s ${quote(line)} | sh`,
    (line) => `(\n${line}\n)`,
    (line) => `if true; then\n${line}\nfi`,
  )

  test('wrapping a command does not change its outcome', async () => {
    const labelled = fc.constantFrom(...sample)
    const property = fc.property(labelled, fc.array(wrap, { maxLength: 4 }), ([command, expected], wraps) => {
      expect(outcome(wraps.reduce((line, each) => each(line), command))).toBe(expected)
    })
    await fc.assert(property, { seed: SEED, numRuns: 1000 })
  })

  test('any command passes when it is only mentioned', () => {
    for (const [command] of cases) {
      expect(outcome(`git commit -m ${quote(command)}; echo ${quote(command)} >> notes`)).toBe('allow')
    }
  })

  test('any text gets a verdict and a reason of one line', async () => {
    const pieces = cases.flatMap(([command]) => command.split(/(?=[ '"(){}|$])/))
    const soup = fc.array(fc.constantFrom(...new Set(pieces)), { maxLength: 30 }).map((parts) => parts.join(''))
    const property = fc.property(fc.oneof(soup, fc.string({ unit: 'binary' })), (command) => {
      const { verdict, family, reason } = guardCommand(command, place)
      expect(family !== null).toBe(verdict === 'block')
      expect(reason).toMatch(/^[A-Z][^\n]*\.$/)
    })
    await fc.assert(property, { seed: SEED, numRuns: 3000 })
  })
})
