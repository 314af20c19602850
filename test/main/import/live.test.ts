import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { DONE, startAgent } from '../../adapters/conformance/harness.ts'
import { call, claude, codex, gemini, opencode } from '../../adapters/conformance/profiles.ts'
import { AGENTS_BIN } from '../../support/claude-env.ts'
import { IS_FULL } from '../../support/full.ts'
import { outlineOf } from '../../support/outline.ts'
import { PIXEL_URL } from '../../support/pixel.ts'
import { until } from '../../support/services.ts'

const CASES = [
  {
    ...claude,
    delegate: (prompt) => call('Agent', { description: 'Look', prompt, run_in_background: false }),
    outside: (id, prompt) => ['claude', '--print', `--resume=${id}`, prompt],
  },
  {
    ...codex,
    delegate: (message) => call('multi_agent_v1.spawn_agent', { message }),
    outside: (id, prompt) => ['codex', 'exec', '--skip-git-repo-check', 'resume', id, prompt],
  },
]

describe.each(CASES)('$type', (profile) => {
  test.runIf(IS_FULL || profile === CASES[0])(
    'its history adds only what is new to Signalbox’s own session, and alone makes one that goes on',
    async () => {
      const agent = await startAgent(profile)
      const { owner } = agent
      const importAll = async () => {
        const report = await owner.importer.run([], new AbortController().signal)
        expect(report.findings).toEqual([])
        return report.sessions
      }
      const outline = (id) => outlineOf(owner.items(id))
      const turns = (id) => owner.items(id).filter(({ kind }) => kind === 'turn').length
      async function say(id, text, images?) {
        const [session, before] = [owner.sessions.get(id).value, turns(id)]
        session.submit(text, images)
        await until(() => turns(id) > before && session.view().status).toBe('idle')
      }

      const own = await agent.open('auto')
      const first = agent.prompt(profile.delegate(agent.prompt(profile.shell('echo inside'), { text: 'Seen.' })), DONE)
      await say(own.id, first, [PIXEL_URL])
      // Codex ends its turn without waiting for a subagent.
      await until(() => outline(own.id)).toContain('TaskAction done: Seen.')
      const live = outline(own.id)
      expect(await importAll()).toMatchObject([{ id: own.id, status: 'unchanged' }])
      expect(own.hasProcess(), 'an idle agent is left alone').toBe(true)

      await own.close('idle')
      const second = agent.prompt({ text: 'From outside.' })
      const [program, ...args] = profile.outside(own.view().nativeId, second)
      const { env } = owner.settings.current().agents[profile.type]
      const outside = promisify(execFile)(join(AGENTS_BIN, program), args, { cwd: owner.folder, env })
      outside.child.stdin.end()
      await outside
      expect(await importAll()).toMatchObject([{ id: own.id, status: 'updated' }])
      const both = [...live, `user: ${second}`, 'assistant: From outside.', 'turn completed']
      expect(outline(own.id)).toEqual(both)

      await owner.sessions.remove(own.id)
      const [{ id }, ...others] = await importAll()
      expect(others).toEqual([])
      expect(outline(id)).toEqual(both)
      expect(both.slice(0, 4)).toEqual([
        `user: ${first} [image]`,
        'TaskAction done: Seen.',
        '  TerminalAction done: inside',
        '  assistant: Seen.',
      ])

      const third = agent.prompt(DONE)
      await say(id, third)
      expect(agent.heard().prompts.join()).toContain(first)
      expect(agent.heard().raw).toContain('From outside.')

      await say(id, '/clear')
      await say(id, agent.prompt(DONE))
      const before = outline(id)
      expect(await importAll(), 'a conversation that it has left is still its own').toMatchObject(
        Array(2).fill({ id, status: 'unchanged' }),
      )
      expect(outline(id)).toEqual(before)
    },
  )
})

const OTHERS = [
  { ...gemini, outside: (prompt) => ['gemini', '--skip-trust', '--prompt', prompt] },
  { ...opencode, outside: (prompt) => ['opencode', 'run', prompt] },
]

describe.runIf(IS_FULL).each(OTHERS)('$type', (profile) => {
  test('a conversation from its own terminal goes on here, and nothing of it is imported or counted twice', async () => {
    const agent = await startAgent(profile)
    const { owner } = agent
    const importAll = () => owner.importer.run([], new AbortController().signal)
    const [program, ...args] = profile.outside(agent.prompt({ text: 'From outside.' }))
    const { env } = owner.settings.current().agents[profile.type]
    const outside = promisify(execFile)(join(AGENTS_BIN, program), args, { cwd: owner.folder, env })
    outside.child.stdin.end()
    await outside
    const { sessions, findings } = await importAll()
    expect({ sessions, findings }).toMatchObject({ sessions: [{ folder: owner.folder }], findings: [] })

    const session = owner.sessions.get(sessions[0].id).value
    const { usage: once } = session.view()
    const second = agent.prompt({ text: 'From inside.' })
    session.submit(second)
    const all = [
      'assistant: From outside.',
      'turn completed',
      `user: ${second}`,
      'assistant: From inside.',
      'turn completed',
    ]
    await until(() => outlineOf(owner.items(sessions[0].id)).slice(1)).toEqual(all)
    expect(agent.heard().raw).toContain('From outside.')
    await session.close('idle')
    expect(await importAll()).toMatchObject({ sessions: [{ id: sessions[0].id, status: 'unchanged' }], findings: [] })
    expect(session.view().usage).toMatchObject({
      outputTokens: 2 * once.outputTokens,
      costUsd: expect.closeTo(2 * once.costUsd, 6),
    })
  })
})
