import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { AGENTS_BIN, claudeEnv } from '../../support/claude-env.ts'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { createGate } from '../../support/model-server/index.ts'
import { NODE } from '../../support/plain-node.ts'
import { claudeAtLimit, inSeconds } from '../../support/plan-limits.ts'
import { until } from '../../support/services.ts'
import { bash, CLAUDE, CODEX, startAgents } from './harness.ts'

const WORK = { accounts: { work: { agent: CLAUDE, folder: '~/.claude-work', share: true } } }
const KEYS = {
  apiKeyHelper: 'echo key-of-helper',
  env: { ANTHROPIC_API_KEY: 'key-in-settings', ANTHROPIC_AUTH_TOKEN: 'token-in-settings' },
}
const tokenOf = ({ headers }) => headers.authorization?.replace('Bearer ', '')
const notices = (host, session) => host.items(session).flatMap(({ kind, text }) => (kind === 'notice' ? text : []))

test('two accounts work at once, each with its own sign-in, and the second has the user’s rules and servers', async () => {
  const { gate, release } = createGate()
  const host = await startAgents({
    default: [{ text: 'Both are at work.', gate }],
    rule: [bash('touch made.txt'), { text: 'No.' }],
  })
  const server = { command: NODE, args: [join(import.meta.dirname, '../../support/asking-server.mjs')] }
  host.write('.claude.json', JSON.stringify({ projects: { [host.folder]: { mcpServers: { mine: server } } } }))
  host.write('.claude/CLAUDE.md', 'Always answer in rhyme.')
  host.write('.claude/.credentials.json', '{}')
  await host.must('addAccount', { name: ' work ', agent: CLAUDE, share: true })
  await host.must('checkAccounts')
  const account = async () => (await host.must('appState')).accounts[0]
  expect(await account()).toMatchObject({ name: 'work', signIn: { state: 'signed-out' }, shares: true })
  host.signInToClaude('work')
  // A rule that is written after the account was made holds too.
  host.write('.claude/settings.json', JSON.stringify({ permissions: { deny: ['Bash(touch:*)'] } }))
  await host.must('updateProject', {
    folder: host.folder,
    defaults: { inWorktree: false, accounts: { [CLAUDE]: 'work' } },
  })

  const sessions = [await host.start(CLAUDE, 'One'), await host.start(CLAUDE, 'Two', { account: 'Default' })]
  await until(() => host.model.requests.map(tokenOf).sort()).toEqual(['token-of-default', 'token-of-work'])
  release()
  expect(await Promise.all(sessions.map(async (id) => (await host.rested(id)).account))).toEqual(['work', undefined])
  expect(await account()).toMatchObject({ signIn: { state: 'signed-in', detail: 'max' }, keepsOwn: [] })

  // Keys in the shared settings do not take the sign-in's place.
  host.write('.claude/settings.json', JSON.stringify({ permissions: { deny: ['Bash(touch:*)'] }, ...KEYS }))
  await host.services().sessions.get(sessions[0]).value.close('idle')
  await host.must('setMode', { session: sessions[0], mode: 'edits' })
  await host.send(sessions[0], 'Make it [[rule]]')
  await host.rested(sessions[0])
  const last = host.model.requests.at(-1)
  expect([tokenOf(last), last.toolResults[0].isError]).toEqual(['token-of-work', true])
  expect(last.headers['x-api-key']).toBeUndefined()
  expect(last.raw).toContain('Always answer in rhyme.')
  expect(last.raw).toContain('mcp__mine__')
  expect(existsSync(join(host.folder, 'made.txt'))).toBe(false)

  await host.must('shareWithAccount', { name: 'work', share: false })
  expect(readdirSync(join(host.home, '.claude-work'))).not.toContain('CLAUDE.md')
  expect(readFileSync(join(host.home, '.claude/CLAUDE.md'), 'utf8')).toBe('Always answer in rhyme.')
  await host.must('removeAccount', { name: 'work' })
  expect((await host.must('appState')).projects[0].defaults.accounts).toEqual({})
  expect(readFileSync(join(host.home, '.claude-work/.credentials.json'), 'utf8')).toContain('token-of-work')
})

test('an account that is wrongly named or placed is refused with the cause, and its own files are never replaced', async () => {
  const host = await startAgents({}, WORK)
  const refusal = async (changes) =>
    (await host.call('addAccount', { name: 'b', agent: CLAUDE, share: true, ...changes })).error
  expect(await refusal({ name: 'Default' })).toMatch(/is not “default”/)
  expect(await refusal({ name: '../b' })).toMatch(/letters, digits/)
  expect(await refusal({ name: 'WORK' })).toMatch(/already/)
  expect(await refusal({ agent: 'gemini_local' })).toMatch(/Only Claude Code and Codex/)
  for (const place of ['~', '~/.claude', '~/.claude-work/inner']) expect(await refusal({ place })).toMatch(/of its own/)
  const start = async (agent, account) =>
    (await host.call('createSession', { agent, folder: host.folder, account })).error
  expect(await start(CLAUDE, 'wrok')).toMatch(/no account “wrok”. Choose one of default, work/)
  expect(await start(CODEX, 'work')).toMatch(/one of claude_local, not of codex_local/)

  host.write('.claude/settings.json', '{}')
  host.write('.claude-work/settings.json', '{"model":"own"}')
  await host.must('checkAccounts')
  expect((await host.must('appState')).accounts[0].keepsOwn).toEqual(['settings.json'])
  expect(readFileSync(join(host.home, '.claude-work/settings.json'), 'utf8')).toBe('{"model":"own"}')
  expect(readlinkSync(join(host.home, '.claude-work/skills'))).toBe(join(host.home, '.claude/skills'))
})

test.runIf(IS_FULL)(
  'at a limit, a second account goes on with the earlier turns, and then Codex with a brief',
  async () => {
    const atLimit = claudeAtLimit(inSeconds(3600))
    const host = await startAgents(
      {
        first: [bash('touch forbidden.txt'), { text: 'The cart has three bugs.' }],
        second: [(request) => (tokenOf(request) === 'token-of-work' ? { text: 'Mended under work.' } : atLimit)],
        third: [atLimit],
        codex: [{ text: 'Codex has it.' }],
        back: [{ text: 'Claude again.' }],
      },
      WORK,
    )
    host.signInToClaude('work')
    const session = await host.start(CLAUDE, 'Look at the cart total [[first]]')
    await until(() => host.view(session).approvals).toHaveLength(1)
    const reply = { verdict: 'deny', instruction: 'Leave that file alone' }
    await host.must('answer', { id: 'a', session, approval: host.view(session).approvals[0].id, reply })
    await host.rested(session)
    await host.send(session, 'Mend them [[second]]')
    await host.rested(session, 'failed')
    expect(host.model.requests.map(tokenOf)).not.toContain('token-of-work')

    await host.must('continueWith', { session, account: 'work' })
    expect(await host.rested(session)).toMatchObject({ agent: CLAUDE, account: 'work' })
    expect(tokenOf(host.model.requests.at(-1))).toBe('token-of-work')
    expect(host.model.requests.at(-1).raw).toContain('The cart has three bugs.')

    await host.send(session, 'Now the tax [[third]]')
    await host.rested(session, 'failed')
    const brief = await host.must('draftBrief', { session, agent: CODEX })
    const edited = `${brief}\n\nAlso: use cents.`
    await host.must('continueWith', { session, agent: CODEX, brief: edited, prompt: 'Go on [[codex]]' })
    expect(await host.rested(session)).toMatchObject({ id: session, agent: CODEX, account: undefined, model: null })
    const told = host.model.requests.at(-1).prompts.at(-1)
    for (const part of ['> Look at the cart total', 'Now the tax', 'Mended under work.', 'Also: use cents.'])
      expect(told).toContain(part)
    expect(told).toContain('- The user denied: run touch forbidden.txt. The reason: Leave that file alone')
    expect(readFileSync(/is in (\S+)/.exec(told)[1], 'utf8')).toContain('The cart has three bugs.')
    expect(notices(host, session).filter((text) => text.includes('goes on from here'))).toEqual([
      'Claude Code · work goes on from here, and remembers the conversation.',
      'Codex goes on from here, with a brief of the work so far.',
    ])

    // The conversation is in three folders by now, and the session has all of it.
    const { sessions: imported } = await host.must('importHistory')
    expect(imported.map(({ id, added }) => [id, added])).toEqual(Array(3).fill([session, 0]))
    const rows = await host.must('listUsage')
    expect(rows.map(({ agent, account, cost }) => [agent, account, cost])).toEqual([
      [CLAUDE, undefined, 'reported'],
      [CLAUDE, 'work', 'reported'],
      [CODEX, undefined, 'unknown'],
    ])
    expect(host.view(session).usage).toMatchObject(host.served())

    const [firstPrompt] = host.items(session)
    const rewind = { kind: 'rewind', checkpoint: firstPrompt.checkpoint, prompt: 'Look', parts: 'conversation' }
    expect((await host.call('restoreFiles', { session, restoration: rewind })).error).toMatch(
      /cannot take its conversation back/,
    )
    await host.must('continueWith', { session, agent: CLAUDE, prompt: '[[back]]' })
    await host.rested(session)
    expect(
      host.model.requests
        .at(-1)
        .prompts.join()
        .match(/You are taking over/g),
    ).toHaveLength(1)
    expect(host.model.requests.at(-1).prompts.join()).toContain('> Also: use cents.')
  },
)

test('another agent takes over in mid-turn, and one that cannot leaves all as it was', async () => {
  const { gate } = createGate()
  const host = await startAgents({ default: [{ text: 'Half of an answer', gate }], codex: [{ text: 'Finished.' }] })
  const session = await host.start(CLAUDE, 'Mend the cart')
  await until(() => host.model.requests).toHaveLength(1)
  const refusal = async (target) => (await host.call('continueWith', { session, ...target })).error
  expect(await refusal({ agent: CLAUDE })).toMatch(/has this session already/)
  expect(await refusal({ agent: 'openhands_local' })).toMatch(/OpenHands was not found/)
  expect(await refusal({ account: 'work' })).toMatch(/no account “work”/)
  expect(host.view(session)).toMatchObject({ agent: CLAUDE, status: 'working' })

  const rest = host.must('waitForRest', { session })
  await host.must('continueWith', { session, agent: CODEX, prompt: '[[codex]]' })
  expect(await rest).toMatchObject({ outcome: 'completed', answer: 'Finished.' })
  expect(host.items(session).flatMap(({ outcome }) => outcome ?? [])).toEqual(['interrupted', 'completed'])
})

test.runIf(IS_FULL)('a rewound Codex conversation goes to another account whole, and back', async () => {
  const accounts = { second: { agent: CODEX, folder: '~/.codex-second', share: true } }
  const host = await startAgents({ default: [{ text: 'Noted.' }] }, { accounts })
  const session = await host.start(CODEX, 'The word is apple')
  async function say(text) {
    await host.rested(session)
    await host.send(session, text)
    await host.rested(session)
    return host.model.requests.at(-1).prompts.join()
  }
  async function rewindLast() {
    const { checkpoint } = host.items(session).findLast(({ kind }) => kind === 'user')
    await host.must('restoreFiles', {
      session,
      restoration: { kind: 'rewind', checkpoint, prompt: '', parts: 'conversation' },
    })
  }
  await say('The word is pear')
  await rewindLast()
  await say('The word is plum')
  await host.must('continueWith', { session, account: 'second' })
  expect(await say('The word is fig')).toMatch(/apple.*plum.*fig/s)
  await say('The word is lime')
  await rewindLast()
  await say('The word is date')
  await host.must('continueWith', { session, account: 'default' })
  const last = await say('Which words?')
  expect(last).toMatch(/apple.*plum.*fig.*date/s)
  expect(last).not.toMatch(/is pear|is lime/)
})

test('a confined account reads the shared settings and its brief’s file, but no other account’s sign-in', async () => {
  const accounts = { ...WORK.accounts, home: { agent: CLAUDE, folder: '~/.claude-home' } }
  const look = ['.claude-work/CLAUDE.md', '.claude/.credentials.json', '.claude-home/.credentials.json', '.claude.json']
  const lines = [
    ...look.map((path) => `cat ~/${path}`),
    'cat ~/.local/share/signalbox/transcripts/*',
    'echo more >> ~/.claude-work/CLAUDE.md',
  ]
  const host = await startAgents(
    { default: [{ text: 'Seen by Codex.' }], look: [bash('sh look.sh'), { text: 'Looked.' }] },
    { accounts },
  )
  initRepository(host.folder, host.home).commit({ 'look.sh': lines.join('\n') })
  for (const name of ['work', 'home']) host.signInToClaude(name)
  host.write('.claude/.credentials.json', 'token-in-default')
  host.write('.claude.json', '{"primaryApiKey":"token-in-state"}')
  host.write('.claude/CLAUDE.md', 'Shared words.')
  host.write('.local/share/signalbox/transcripts/other.md', 'Another session')
  const session = await host.start(CODEX, 'Begin')
  await host.rested(session)
  await host.must('setMode', { session, mode: 'auto' })
  await host.must('continueWith', { session, account: 'work', prompt: '[[look]]' })
  await host.rested(session)
  const [{ text }] = host.model.requests.at(-1).toolResults
  expect(text).toMatch(/Shared words\..*Seen by Codex\./s)
  expect(text).not.toMatch(/token-|Another session/)
  expect(readFileSync(join(host.home, '.claude/CLAUDE.md'), 'utf8')).toBe('Shared words.')
})

test.runIf(IS_FULL)(
  'a key in shared settings is left only to an account that is signed out, which is told',
  async () => {
    const host = await startAgents({ default: [{ text: 'Done.' }] }, WORK)
    const { agents } = host.services().settings.current()
    const { CLAUDE_CODE_OAUTH_TOKEN: _, ...env } = agents[CLAUDE].env
    await host.services().settings.update(['agents', CLAUDE], { env })
    host.write('.claude/settings.json', JSON.stringify(KEYS))
    async function ask() {
      const { id } = await host.rested(await host.start(CLAUDE, 'Hello', { account: 'work' }))
      const last = host.model.requests.at(-1)
      return [tokenOf(last), last.headers['x-api-key'], notices(host, id).filter((text) => text.includes('signed in'))]
    }
    expect(await ask()).toEqual([
      'token-in-settings',
      expect.any(String),
      [expect.stringMatching(/key in its settings/)],
    ])
    host.signInToClaude('work')
    expect(await ask()).toEqual(['token-of-work', undefined, []])
    // Signalbox's settings reach Claude another way when the user passes some too.
    await host.services().settings.update(['agents', CLAUDE], { env, args: ['--settings={}'] })
    expect(await ask()).toEqual(['token-of-work', undefined, []])
  },
)

test.runIf(IS_FULL)('the first agent has its conversation back if the second never got to work', async () => {
  const accounts = { out: { agent: CLAUDE, folder: '~/.claude-out' } }
  const { gate } = createGate()
  const host = await startAgents(
    { default: [{ text: 'Noted.' }], slow: [{ text: 'Half', gate }], back: [{ text: 'Back.' }] },
    { accounts },
  )
  const { CLAUDE_CODE_OAUTH_TOKEN: _, ...env } = host.services().settings.current().agents[CLAUDE].env
  await host.services().settings.update(['agents', CLAUDE], { env })
  const session = await host.start(CODEX, 'The word is apple')
  await host.rested(session)
  await host.send(session, 'The word is pear [[slow]]')
  await until(() => host.model.requests).toHaveLength(2)
  await host.must('stop', { session })
  const { nativeId } = await host.rested(session)

  const brief = `${await host.must('draftBrief', { session, agent: CLAUDE })}\nUse cents.`
  await host.must('continueWith', { session, account: 'out', brief })
  expect((await host.rested(session, 'failed')).failure.kind).toBe('signed-out')
  expect(host.items(session).findLast(({ kind }) => kind === 'user').text).toContain('has not been answered')
  await host.restart(() => {})
  await host.must('continueWith', { session, agent: CODEX, prompt: '[[back]]' })
  expect(await host.rested(session)).toMatchObject({ nativeId, queue: [] })
  const { prompts } = host.model.requests.at(-1)
  expect(prompts).toContain('The word is apple')
  expect(prompts.at(-1)).toMatch(/Codex has worked on it.*Use cents/s)
  const { checkpoint } = host.items(session).filter(({ kind }) => kind === 'user')[1]
  await host.must('restoreFiles', {
    session,
    restoration: { kind: 'rewind', checkpoint, prompt: '', parts: 'conversation' },
  })
})

test.runIf(IS_FULL)(
  'import takes a session to another account only if the copy there has all of its turns',
  async () => {
    const host = await startAgents({ default: [{ text: 'Noted.' }] }, WORK)
    host.signInToClaude('work')
    const session = await host.start(CLAUDE, 'The word is apple')
    const { nativeId } = await host.rested(session)
    await host.must('continueWith', { session, account: 'work' })
    async function goOnOutside(prompt) {
      await host.services().sessions.get(session).value.close('idle')
      const options = { cwd: host.folder, env: claudeEnv(host.home, host.model.url) }
      const running = promisify(execFile)(join(AGENTS_BIN, 'claude'), ['-p', `--resume=${nativeId}`, prompt], options)
      running.child.stdin.end()
      await running
      await host.must('importHistory')
      expect(host.items(session).map(({ text }) => text)).toContain(prompt)
      return host.view(session).account
    }
    expect(await goOnOutside('The word is pear')).toBeUndefined()
    await host.must('continueWith', { session, account: 'work', prompt: 'The word is plum' })
    await host.rested(session)
    expect([await goOnOutside('The word is fig'), await goOnOutside('The word is lime')]).toEqual(['work', 'work'])
    expect(notices(host, session).at(-1)).toMatch(/stays with “work”/)
  },
)

test.runIf(IS_FULL)(
  'a new conversation in a session that has cost something counts its own cost from nothing',
  async () => {
    const host = await startAgents({ default: [{ text: 'Noted.' }] })
    const { id, usage } = await host.rested(await host.start(CLAUDE, 'One'))
    const session = host.services().sessions.get(id).value
    await session.close('idle')
    session.update({ nativeId: null })
    await host.send(id, 'Two')
    expect(usage.costUsd).toBeGreaterThan(0)
    expect((await host.rested(id)).takeover.earlierUsd).toBe(usage.costUsd)
  },
)
