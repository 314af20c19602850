import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test, vi } from 'vitest'
import { textOf } from '#core/transcript/content.ts'
import { COMPLETED, call, DONE, exec, INTERRUPTED, NEVER, patch, scratchHome, startCodex, until } from './live-codex.ts'

const deny = (reason) => ({ verdict: 'deny', reason })
const notices = (codex) => codex.eventsOf('notice').map(({ text }) => text)

describe('approvals on the real CLI', () => {
  test('the policy gets the script and its folder, and a denial brings its reason in the very next call', async () => {
    const script = `printf '%s\\n' "it's" '$HOME' \\! >note\ncat note`
    const codex = await startCodex(
      { go: [exec('pwd'), exec(script, { workdir: 'src' }), exec('touch no'), DONE] },
      {
        place: scratchHome({ 'project/src/a.js': '' }),
        user: ({ subject }) => (subject.command === script ? { verdict: 'allow' } : deny('Use tabs.')),
      },
    )
    expect(await codex.turn('[[go]]')).toEqual(COMPLETED)
    expect(codex.judged.map(({ subject }) => subject)).toEqual([
      { kind: 'command', command: 'pwd', cwd: codex.folder },
      { kind: 'command', command: script, cwd: join(codex.folder, 'src') },
      { kind: 'command', command: 'touch no', cwd: codex.folder },
    ])
    expect(codex.judged.map(({ toolCallId }) => toolCallId)).toEqual(
      codex.itemsOf('step').map((step) => step.toolCallId),
    )
    expect([codex.has('src/note'), codex.has('no')]).toEqual([true, false])
    expect(codex.requests).toHaveLength(4)
    expect(codex.results()[2]).toContain('Use tabs.')
    expect(codex.states()).toEqual(['done', 'done', 'denied'])
    expect(codex.itemsOf('user')).toEqual([])
  })

  test('a patch comes with its changes, and only an allowed one is applied', async () => {
    const files = { 'project/old.txt': 'one\ntwo\n', 'project/gone.txt': 'bye' }
    const many = patch(
      ...['*** Add File: new.txt', '+hi', '*** Delete File: gone.txt'],
      ...['*** Update File: old.txt', '*** Move to: moved.txt', '@@', ' one', '-two', '+2'],
    )
    const codex = await startCodex(
      { go: [many, patch('*** Add File: ../outside.txt', '+x'), DONE] },
      { place: scratchHome(files), mode: 'edits', user: () => deny('Stay inside.') },
    )
    await codex.turn('[[go]]')
    const [added, gone, old, moved] = ['new', 'gone', 'old', 'moved'].map((name) => join(codex.folder, `${name}.txt`))
    expect(codex.judged[0].subject.changes).toEqual([
      { path: added, change: 'add', new_text: 'hi\n' },
      { path: gone, change: 'delete' },
      { path: old, change: 'update', moved_to: moved, old_text: 'one\ntwo\n', new_text: 'one\n2\n' },
    ])
    expect(codex.itemsOf('step')[0].action.changes).toEqual([
      {
        path: gone,
        change: 'delete',
        diff: `--- ${gone}\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-bye\n\\ No newline at end of file\n`,
      },
      { path: added, change: 'add', diff: `--- /dev/null\n+++ ${added}\n@@ -0,0 +1,1 @@\n+hi\n` },
      {
        path: old,
        change: 'update',
        moved_to: moved,
        diff: `--- ${old}\n+++ ${moved}\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n`,
      },
    ])
    expect(readFileSync(moved, 'utf8')).toBe('one\n2\n')
    expect(codex.asked.map(({ subject }) => subject.changes[0].path)).toEqual([`${codex.folder}/../outside.txt`])
    expect(codex.has('../outside.txt')).toBe(false)
    expect(codex.results()[1]).toContain('Stay inside.')
    expect(codex.states()).toEqual(['done', 'denied'])
  })

  test('an MCP tool is asked about each time', async () => {
    const server = fileURLToPath(new URL('../claude/mcp-server.mjs', import.meta.url))
    const config = (usual) => `${usual}[mcp_servers.demo]
command = ${JSON.stringify(process.execPath)}
args = [${JSON.stringify(server)}]
env = { ELECTRON_RUN_AS_NODE = "1" }
required = true
`
    const codex = await startCodex(
      { go: [call('mcp__demo.shout', { word: 'yes' }), call('mcp__demo.shout', { word: 'no' }), DONE] },
      { config, user: ({ subject }) => (subject.input.word === 'yes' ? { verdict: 'allow' } : deny('Too loud.')) },
    )
    await codex.turn('[[go]]')
    const steps = codex.itemsOf('step')
    expect(codex.asked).toEqual([
      { tool: 'mcp__demo__shout', toolCallId: steps[0].toolCallId, subject: { kind: 'tool', input: { word: 'yes' } } },
      { tool: 'mcp__demo__shout', toolCallId: steps[1].toolCallId, subject: { kind: 'tool', input: { word: 'no' } } },
    ])
    expect(textOf(steps[0].observation.content)).toBe('YES')
    expect(codex.states()).toEqual(['done', 'denied'])
    expect(codex.results()[1]).toContain('Too loud.')
  })

  test('plan mode asks questions and changes nothing, until the mode changes', async () => {
    const options = [
      { label: 'Red', description: 'Warm' },
      { label: 'Blue', description: 'Cold' },
    ]
    const ask = call('request_user_input', { questions: [{ id: 'c', header: 'Colour', question: 'Which?', options }] })
    const plan = { text: '<proposed_plan>\nPaint it blue.\n</proposed_plan>' }
    const codex = await startCodex(
      {
        plan: [exec('cat a.txt'), exec('touch b'), patch('*** Add File: c', '+x'), ask, plan],
        act: [exec('touch b'), DONE],
      },
      {
        place: scratchHome({ 'project/a.txt': 'alpha' }),
        mode: 'plan',
        user: () => ({ verdict: 'allow', answers: { 'Which?': 'Blue' } }),
      },
    )
    await codex.turn('[[plan]]')
    expect([codex.has('b'), codex.has('c')]).toEqual([false, false])
    expect(codex.results()[0]).toContain('alpha')
    expect(codex.results()[2]).toContain('Plan mode is read-only.')
    expect(codex.asked.map(({ subject }) => subject)).toEqual([
      { kind: 'question', questions: [{ question: 'Which?', header: 'Colour', options }] },
    ])
    expect(JSON.parse(codex.results()[3])).toEqual({ answers: { c: { answers: ['Blue'] } } })
    expect(codex.states()).toEqual(['done', 'denied', 'denied', 'done'])
    expect(codex.itemsOf('step')[3].observation.answers).toEqual({ 'Which?': 'Blue' })
    expect(codex.texts()).toEqual(['Paint it blue.\n'])
    expect(codex.eventsOf('said')).toEqual([{ type: 'said', text: 'Paint it blue.\n' }])

    codex.setMode('auto')
    await codex.turn('[[act]]')
    expect(codex.has('b')).toBe(true)
  })

  test('a read-only command that asks to leave the sandbox goes to the user, except in auto mode', async () => {
    const escalated = exec('ls', { sandbox_permissions: 'require_escalated', justification: 'To see more.' })
    const codex = await startCodex({ go: [escalated, DONE], auto: [escalated, exec('rm -f nothing'), DONE] })
    await codex.turn('[[go]]')
    codex.setMode('auto')
    await codex.turn('[[auto]]')
    expect(codex.judged).toHaveLength(3)
    expect(codex.asked).toMatchObject([{ subject: { command: 'ls' }, description: 'To see more.', insisted: true }])
  })

  test('an interrupt withdraws an open approval', async () => {
    const user = vi.fn(() => NEVER)
    const codex = await startCodex({ go: [exec('touch no'), DONE] }, { user })
    const ending = codex.turn('[[go]]')
    await until(() => codex.asked.length > 0)
    codex.driver.interrupt()
    expect(await ending).toEqual(INTERRUPTED)
    await until(() => user.mock.calls[0][1].aborted)
    expect(codex.has('no')).toBe(false)
    expect(codex.states()).toEqual(['interrupted'])
  })
})

describe("Codex's own settings", () => {
  test('a project is not marked as trusted, and no reviewer or lax setting of the user takes over', async () => {
    const place = scratchHome({ 'project/.codex/config.toml': '', 'project/.git/HEAD': 'ref: refs/heads/main\n' })
    const config = (usual) => `approval_policy = "never"\napprovals_reviewer = "auto_review"\n${usual}`
    const codex = await startCodex({ go: [exec('touch a'), DONE] }, { place, config })
    const before = codex.config()
    await codex.turn('[[go]]')
    expect([codex.asked.length, codex.has('a')]).toEqual([1, true])
    expect(codex.config()).toBe(before)
  })

  test('nothing can be typed into an approved shell', async () => {
    const type = ({ toolResults }) => {
      const session_id = Number(/session ID (\d+)/.exec(toolResults[1].text)[1])
      return call('write_stdin', { session_id, chars: 'touch typed\n' })
    }
    const shells = [exec('sh', { tty: true }), exec('sh; sleep 600', { yield_time_ms: 250 })]
    const codex = await startCodex({ go: [...shells, type, DONE] })
    await codex.turn('[[go]]')
    expect(codex.results()).toMatchObject(
      [/TTY execution is disabled/, /running/, /stdin is closed/].map((text) => expect.stringMatching(text)),
    )
    expect(codex.has('typed')).toBe(false)
    // The command goes on after its turn.
    expect(codex.itemsOf('step')).toMatchObject([{ state: 'failed' }, { state: 'running', background: true }])
    expect(codex.eventsOf('background')).toEqual([{ type: 'background', count: 1 }])
  })

  test.for(['auto', 'ask'])(
    "in %s, the user's prompt rule asks once, and their forbidden rule shows as a failed step",
    async (mode) => {
      const rule = (word, decision) => `prefix_rule(pattern=["${word}"], decision="${decision}")\n`
      const rules = rule('touch', 'allow') + rule('ls', 'prompt') + rule('mkdir', 'forbidden')
      const codex = await startCodex(
        { go: [exec('ls'), exec('touch a'), exec('mkdir b'), DONE] },
        { place: scratchHome({ '.codex/rules/default.rules': rules }), mode },
      )
      await codex.turn('[[go]]')
      expect(codex.judged.map(({ subject }) => subject.command)).toEqual(['ls', 'ls', 'touch a', 'mkdir b'])
      expect(codex.asked.filter(({ subject }) => subject.command === 'ls')).toMatchObject([{ insisted: true }])
      expect(codex.states()).toEqual(['done', 'done', 'failed'])
    },
  )

  test.for([
    ['gpt-5.5', (input) => call('exec_command', input)],
    ['gpt-6-sol', (input) => call('exec', `text(await tools.exec_command(${JSON.stringify(input)}))`)],
  ])('with %s, each command is one question, which says whether it leaves the sandbox', async ([model, run]) => {
    const leaving = { sandbox_permissions: 'require_escalated' }
    const commands = [
      { cmd: 'touch ~/told', ...leaving, justification: 'It is outside.' },
      { cmd: 'touch ~/untold', ...leaving },
      { cmd: 'rm -f nothing' },
    ]
    const codex = await startCodex({ go: [...commands.map(run), DONE] }, { model })
    await codex.turn('[[go]]')
    const concern = expect.stringContaining('outside its sandbox')
    expect(codex.asked.map((request) => [request.concern, request.description])).toEqual([
      [concern, 'It is outside.'],
      [concern, undefined],
      [undefined, undefined],
    ])
    expect([codex.has('../told'), codex.has('../untold')]).toEqual([true, true])
  })

  test('a command whose wish to leave the sandbox was hidden from the hook is asked about again', async () => {
    const script =
      "await tools.exec_command({ cmd: 'touch ' + '~/out', sandbox_permissions: 'require_' + 'escalated' })"
    const codex = await startCodex(
      { go: [call('exec', script), DONE] },
      { model: 'gpt-6-sol', user: ({ insisted }) => (insisted ? deny('Stay inside.') : { verdict: 'allow' }) },
    )
    await codex.turn('[[go]]')
    expect([codex.asked.length, codex.has('../out')]).toEqual([2, false])
    expect(codex.requests.at(-1).prompts.at(-1)).toBe('Signalbox refused the step "touch ~/out". Stay inside.')
  })

  test.runIf(process.platform === 'linux')('where the sandbox cannot start, commands run without it', async () => {
    const bwrap = `#!/bin/sh
[ "$1" = --help ] && echo --argv0 --perms --as-pid-1 && exit
echo "bwrap: No permissions to create a new namespace" >&2
exit 1`
    const place = scratchHome({ 'bin/bwrap': bwrap })
    chmodSync(join(place.home, 'bin/bwrap'), 0o755)
    const env = ({ PATH }) => ({ PATH: `${place.home}/bin:${PATH}` })
    const codex = await startCodex({ go: [exec('pwd'), exec('touch a'), DONE] }, { place, env, mode: 'plan' })
    await codex.turn('[[go]]')
    expect(notices(codex)).toEqual([expect.stringContaining('sandbox cannot start')])
    expect(codex.states()).toEqual(['done', 'denied'])
  })
})
