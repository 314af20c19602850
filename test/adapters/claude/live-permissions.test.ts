import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { textOf } from '#core/transcript/content.ts'
import { bash, call, DONE, scratchHome, startClaude, until } from './live-claude.ts'

const COMPLETED = { type: 'turn-ended', outcome: 'completed' }
const states = (claude) => claude.itemsOf('step').map((step) => step.state)
const lastResult = (claude) => claude.requests.at(-1).toolResults.at(-1)

describe('approvals on the real CLI', () => {
  test('an allowed command runs, and a denied one brings its instruction to the model', async () => {
    const claude = await startClaude(
      { go: [bash('touch yes', { description: 'Make it' }), bash('touch no'), DONE] },
      {
        user: ({ subject }) =>
          subject.command === 'touch yes' ? { verdict: 'allow' } : { verdict: 'deny', reason: 'Use tabs.' },
      },
    )
    expect(await claude.turn('[[go]]')).toEqual(COMPLETED)
    expect([claude.has('yes'), claude.has('no')]).toEqual([true, false])
    expect(claude.asked[0]).toEqual({
      tool: 'Bash',
      toolCallId: claude.itemsOf('step')[0].toolCallId,
      description: 'Make it',
      subject: { kind: 'command', command: 'touch yes', cwd: claude.folder },
    })
    expect(lastResult(claude)).toEqual({ text: 'Use tabs.', isError: true })
    expect(states(claude)).toEqual(['done', 'denied'])
    expect(claude.eventsOf('tool-started', 'tool-ended').map(({ type }) => type)).toEqual([
      'tool-started',
      'tool-ended',
      'tool-started',
      'tool-ended',
    ])
  })

  test('the policy sees where a step really happens', async () => {
    const claude = await startClaude(
      {
        go: [
          call('Write', { file_path: '~/outside.txt', content: 'x' }),
          bash('cd src'),
          bash('touch here'),
          call('Write', { file_path: 'inside.txt', content: 'x' }),
          DONE,
        ],
      },
      { place: scratchHome({ 'project/src/a.js': '' }) },
    )
    await claude.turn('[[go]]')
    const places = (requests) => requests.map(({ subject }) => subject.changes?.[0].path ?? subject.cwd)
    const [outside, src] = [join(claude.home, 'outside.txt'), join(claude.folder, 'src')]
    expect(places(claude.screened)).toEqual([outside, claude.folder, src, join(src, 'inside.txt')])
    expect(places(claude.asked)).toEqual([outside, src, join(src, 'inside.txt')])
  })

  test("a question's answer reaches the model", async () => {
    const options = [
      { label: 'Red', description: 'Warm', preview: 'color: red' },
      { label: 'Blue', description: 'Cold' },
    ]
    const questions = [{ question: 'Which?', header: 'Colour', multiSelect: false, options }]
    const claude = await startClaude(
      { go: [call('AskUserQuestion', { questions }), DONE] },
      { mode: 'auto', user: () => ({ verdict: 'allow', answers: { 'Which?': 'Blue' } }) },
    )
    await claude.turn('[[go]]')
    expect(claude.asked.map(({ subject }) => subject)).toEqual([{ kind: 'question', questions }])
    expect(lastResult(claude).text).toContain('"Which?"="Blue"')
    expect(claude.itemsOf('step')[0].observation.answers).toEqual({ 'Which?': 'Blue' })
  })

  test.each([
    ['from the start', 'plan', []],
    ['entered by Claude', 'ask', [call('EnterPlanMode', {})]],
  ])('plan mode %s denies changes until the plan is approved', async (_name, mode, opening) => {
    const writePlan = ({ raw }) =>
      call('Write', { file_path: /[^\s"`]+\/plans\/[\w-]+\.md/.exec(raw)[0], content: '# The plan\n' })
    const claude = await startClaude(
      { go: [...opening, bash('touch early'), writePlan, call('ExitPlanMode', {}), bash('touch late'), DONE] },
      {
        mode,
        // An allow rule of the user's must not get past plan mode.
        place: scratchHome({ '.claude/settings.json': { permissions: { allow: ['Bash(touch early)'] } } }),
        user() {
          claude.setMode('auto')
          return { verdict: 'allow' }
        },
      },
    )
    expect(await claude.turn('[[go]]')).toEqual(COMPLETED)
    expect(claude.asked.map(({ subject }) => subject)).toEqual([{ kind: 'plan', plan: '# The plan\n' }])
    expect([claude.has('early'), claude.has('late')]).toEqual([false, true])
    expect(states(claude).slice(opening.length)).toEqual(['denied', 'done', 'done', 'done'])
    expect(textOf(claude.itemsOf('step')[opening.length].observation.content)).toMatch(/^Plan mode is read-only/)
    expect(claude.eventsOf('planning')).toHaveLength(opening.length)
    expect(claude.eventsOf('notice')).toEqual([])
  })

  test('while planning, the user decides about a tool that Claude would ask about', async () => {
    const claude = await startClaude(
      { go: [call('Read', { file_path: '~/notes.txt' }), DONE] },
      { place: scratchHome({ 'notes.txt': 'hi' }) },
    )
    claude.setMode('plan')
    expect(await claude.turn('[[go]]')).toEqual(COMPLETED)
    expect(claude.requests[0].raw).toContain('Plan mode is active')
    expect(claude.asked.map(({ subject }) => subject.kind)).toEqual(['read'])
  })

  test.each(['screen', 'ask'])('a host whose %s fails lets nothing run', async (method) => {
    const allow = method === 'screen' ? ['Bash'] : []
    const claude = await startClaude(
      { go: [bash('touch made'), DONE] },
      {
        place: scratchHome({ '.claude/settings.json': { permissions: { allow } } }),
        host: { [method]: () => Promise.reject(new Error('The disk is full.')) },
      },
    )
    expect(await claude.turn('[[go]]')).toEqual(COMPLETED)
    expect(claude.has('made')).toBe(false)
    expect(lastResult(claude).text).toContain(
      'Signalbox could not check this step, so it did not run. The disk is full.',
    )
  })

  test("the guard's question is asked in spite of an allow rule, and is not taken for the user's own", async () => {
    const claude = await startClaude(
      { go: [bash('touch made'), DONE] },
      {
        place: scratchHome({ '.claude/settings.json': { permissions: { allow: ['Bash'] } } }),
        host: { screen: async () => ({ verdict: 'ask', by: 'guard', reason: 'It looks odd.' }) },
        user: () => ({ verdict: 'deny', reason: 'No.' }),
      },
    )
    await claude.turn('[[go]]')
    expect(claude.asked.map(({ insisted }) => insisted)).toEqual([undefined])
    expect(claude.has('made')).toBe(false)
  })

  test('a stop withdraws an open approval, and a late answer does nothing', async () => {
    const claude = await startClaude(
      { go: [bash('touch made'), DONE], next: [DONE] },
      { user: (_request, withdrawn) => once(withdrawn, 'abort').then(() => ({ verdict: 'allow' })) },
    )
    const ending = claude.turn('[[go]]')
    await until(() => claude.asked.length)
    claude.driver.interrupt()
    expect(await ending).toEqual({ type: 'turn-ended', outcome: 'interrupted' })
    expect(await claude.turn('[[next]]')).toEqual(COMPLETED)
    expect(claude.has('made')).toBe(false)
    expect(states(claude)).toEqual(['interrupted'])
  })
})

describe("the user's own Claude set-up", () => {
  const hook = (matcher, command) => ({ PreToolUse: [{ matcher, hooks: [{ type: 'command', command }] }] })

  test('CLAUDE.md, skills, hooks, MCP servers and allow rules keep working', async () => {
    const server = {
      command: process.execPath,
      args: [fileURLToPath(new URL('mcp-server.mjs', import.meta.url))],
      env: { ELECTRON_RUN_AS_NODE: '1' },
      alwaysLoad: true,
    }
    const place = scratchHome({
      '.claude/CLAUDE.md': 'Always mention otters.',
      'project/CLAUDE.md': 'This project is about herons.',
      '.claude/skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets\n---\nBow twice.\n',
      '.claude/settings.json': { permissions: { allow: ['Bash(touch allowed)'] }, hooks: hook('Bash', 'cat > hooked') },
      '.claude.json': { mcpServers: { demo: server } },
    })
    const claude = await startClaude(
      {
        go: [bash('touch allowed'), call('Skill', { skill: 'greet' }), call('mcp__demo__shout', { word: 'hi' }), DONE],
      },
      { place },
    )
    await claude.turn('[[go]]')
    for (const words of ['mention otters', 'about herons', 'Bow twice'])
      expect(claude.requests.at(-1).raw).toContain(words)
    expect(claude.has('allowed')).toBe(true)
    expect(JSON.parse(readFileSync(join(claude.folder, 'hooked'), 'utf8')).tool_input.command).toBe('touch allowed')
    expect(claude.asked).toMatchObject([{ tool: 'mcp__demo__shout', subject: { kind: 'tool', input: { word: 'hi' } } }])
    expect(claude.itemsOf('step').map((step) => textOf(step.observation.content))).toEqual(['', 'Bow twice.\n', 'HI'])
  })

  test('a turn that a hook stops is no success', async () => {
    const stops = hook('Bash', `echo '{"continue":false,"stopReason":"Enough."}'`)
    const place = scratchHome({ '.claude/settings.json': { hooks: { PostToolUse: stops.PreToolUse } } })
    const claude = await startClaude({ go: [bash('ls'), DONE] }, { place })
    expect((await claude.turn('[[go]]')).failure.message).toContain('hooks stopped the turn')
  })

  test('deny rules, ask rules and asking hooks hold in auto mode', async () => {
    const asks = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'ask' } }
    const place = scratchHome({
      '.claude/settings.json': {
        permissions: { deny: ['Bash(touch denied)'], ask: ['Bash(mkdir:*)'] },
        hooks: hook('Write', `echo '${JSON.stringify(asks)}'`),
      },
    })
    const insisted = ['mkdir a', 'touch b && mkdir b2', 'mkdir c | cat', 'mkdir d$(date +%Y)']
    const passing = ['touch e', 'touch f && touch g', 'cd .. && touch project/h']
    const write = call('Write', { file_path: join(place.folder, 'written'), content: 'x' })
    const claude = await startClaude(
      { go: [bash('touch denied'), write, ...[...insisted, ...passing].map((command) => bash(command)), DONE] },
      { place, mode: 'auto', user: () => ({ verdict: 'deny', reason: 'No.' }) },
    )
    await claude.turn('[[go]]')
    expect(claude.asked.map(({ tool, subject }) => subject.command ?? tool)).toEqual(['Write', ...insisted])
    expect(claude.asked.every((request) => request.insisted)).toBe(true)
    expect(['denied', 'written', 'a', 'b', 'e', 'g', 'h'].filter(claude.has)).toEqual(['e', 'g', 'h'])
    expect(claude.itemsOf('step')[0].observation).toMatchObject({
      kind: 'UserRejectObservation',
      rejection_source: 'rule',
    })
  })
})
