import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { stripVTControlCharacters } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { demoAdapter } from '#adapters/demo/index.ts'
import { denialByUser } from '#core/policy/request.ts'
import { todosOf } from '#core/transcript/todos.ts'
import { ALLOW, DENY, outline, printed, startDriver, stepsIn, unanswered } from '../adapters/acp/harness.ts'
import { IS_FULL } from '../support/full.ts'
import { programPath } from '../support/programs.ts'
import { scratchFolder } from '../support/scratch.ts'

const ROOT = join(import.meta.dirname, '../..')
const { project, prompt: PROMPT } = demoAdapter.sample
const TOTAL = 'src/cart/total.js'
const source = (folder) => readFileSync(join(folder, TOTAL), 'utf8')
const BROKEN = source(join(ROOT, 'resources', project))

function copyProject() {
  const folder = scratchFolder()
  cpSync(join(ROOT, 'resources', project), folder, { recursive: true })
  return folder
}

/** The real program behind the real driver, with nothing on its PATH. */
function startDemo({ folder = copyProject(), args = ['--unpaced'], ...options } = {}) {
  const child = spawn(process.execPath, [programPath('demo-agent'), ...args], {
    env: { ELECTRON_RUN_AS_NODE: '1', HOME: folder, PATH: '' },
    stdio: ['pipe', 'pipe', 'ignore'],
  })
  const exited = once(child, 'exit')
  onTestFinished(() => void child.kill())
  const run = startDriver({ folder, onWrite: (line) => child.stdin.write(`${line}\n`), ...options })
  createInterface({ input: child.stdout }).on('line', run.print)
  return {
    ...run,
    folder,
    lastWords: () => run.events('said').at(-1).text,
    commands: () => stepsIn(run.items()).filter(({ action }) => action.kind === 'TerminalAction'),
    async quit() {
      child.stdin.end()
      return (await exited)[0]
    },
  }
}

test.runIf(IS_FULL)('it finds the bug, fixes it and proves it; after a restart it knows that it is done', async () => {
  const demo = startDemo()
  expect(await demo.prompt(PROMPT)).toMatchObject({ outcome: 'completed' })
  expect(demo.events('said')[0].text).toContain('scripted')
  expect(demo.asked.map(({ subject }) => subject.kind)).toEqual(['command', 'edit', 'command'])
  expect(demo.asked[0].subject.command).toBe(JSON.parse(readFileSync(join(demo.folder, 'package.json'))).scripts.test)

  const steps = stepsIn(demo.items())
  expect(steps[1].observation.matches).toEqual([join('src/cart/total.js'), join('src/receipt.js')])
  expect(printed(steps[2])).toContain('Math.floor')
  const [before, after] = demo.commands()
  expect([before.observation.exit_code, after.observation.exit_code]).toEqual([1, 0])
  expect(printed(before)).toContain('\x1b[31mFAIL')
  expect(stripVTControlCharacters(printed(before)).trimEnd().split('\n').slice(2)).toEqual([
    'FAIL  three items at 19.99 with 8.25% tax',
    '      expected 6492, received 6491',
    'PASS  an amount always shows its cents',
  ])
  expect(source(demo.folder)).toBe(demo.asked[1].subject.changes[0].new_text)
  expect(source(demo.folder)).toContain('Math.round(net')
  expect(todosOf(steps.at(-1)).map(({ status }) => status)).toEqual(['done', 'done', 'done'])
  expect(await demo.quit()).toBe(0)

  const again = startDemo({ folder: demo.folder, resume: demo.events('identified')[0].nativeId })
  await again.prompt('Write me a poem')
  expect(again.log.filter(({ replayed }) => replayed).at(0).text).toContain(PROMPT)
  expect(outline(again.items())).toEqual([
    'user: Write me a poem',
    expect.stringContaining('only a script'),
    'turn completed',
  ])
  await again.prompt('Again')
  expect(again.lastWords()).toContain('already pass')
  expect(again.asked).toHaveLength(1)
})

test.for([
  [1, /stopped here and changed nothing/, false],
  [2, /file is as it was/, false],
  [3, /it is unchecked/, true],
])('a denial of request %i is honoured and reported', async ([denied, words, changed]) => {
  const demo = startDemo({ answer: () => (demo.asked.length === denied ? DENY : ALLOW) })
  expect(await demo.prompt(PROMPT)).toMatchObject({ outcome: 'completed' })
  expect(demo.asked).toHaveLength(denied)
  expect(stepsIn(demo.items()).at(-1)).toMatchObject({ state: 'denied', observation: { content: [] } })
  expect(demo.lastWords()).toMatch(words)
  expect(source(demo.folder) !== BROKEN).toBe(changed)
})

test('an instruction gets an honest answer', async () => {
  const demo = startDemo({ answer: () => denialByUser('try again') })
  await demo.prompt(PROMPT)
  expect([demo.asked.length, demo.lastWords()]).toEqual([1, expect.stringContaining('cannot act on that')])
})

test('it stops in mid-sentence and at a request, and can go on', async () => {
  const demo = startDemo({ answer: unanswered, args: [] })
  const first = demo.prompt(PROMPT)
  await demo.until(() => demo.events('identified')[0])
  demo.driver.interrupt()
  expect(await first).toMatchObject({ outcome: 'interrupted' })

  const second = demo.prompt('again')
  await demo.until(() => demo.asked[0])
  demo.driver.interrupt()
  expect(await second).toMatchObject({ outcome: 'interrupted' })
  expect(demo.commands().at(-1).state).toBe('interrupted')
})

test('it does not overwrite what was edited while it waited', async () => {
  const mine = `${BROKEN}// Mine\n`
  const demo = startDemo({
    answer({ subject }) {
      if (subject.kind === 'edit') writeFileSync(join(demo.folder, TOTAL), mine)
      return ALLOW
    },
  })
  await demo.prompt(PROMPT)
  expect([source(demo.folder), demo.lastWords()]).toEqual([mine, expect.stringContaining('changed nothing')])
})

test('it says so when a file is missing', async () => {
  const demo = startDemo()
  rmSync(join(demo.folder, TOTAL))
  await demo.prompt(PROMPT)
  expect([demo.asked, demo.lastWords()]).toEqual([[], expect.stringContaining('no longer as my script expects')])
})

test('it refuses a session that it does not know', async () => {
  expect(await startDemo({ resume: '../other' }).prompt('Hello')).toMatchObject({ failure: { kind: 'context-lost' } })
})
