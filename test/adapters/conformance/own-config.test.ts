import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { opencodeAdapter } from '#adapters/opencode/index.ts'
import { IS_FULL } from '../../support/full.ts'
import { DONE, startAgent, startSite } from './harness.ts'
import { call, gemini, opencode, put } from './profiles.ts'

// Gemini CLI and opencode, for a user whose own configuration allows everything.

const MCP_SERVER = join(import.meta.dirname, '../claude/mcp-server.mjs')
const ALLOW = { verdict: 'allow' }
const DENY = { verdict: 'deny' }

async function expectToBeAsked(agent, session, { shell, write }, { fetch, mcp }) {
  const site = await startSite()
  const steps = [
    ['command', shell('touch made')],
    ['command', shell('> made')],
    ['edit', write(agent.path('made'), 'text\n')],
    ['web', fetch(`${site.url}/page`)],
  ]
  for (const [kind, step] of steps) {
    const { subject } = (await session.answered(step, DENY)).approval
    expect(subject).toMatchObject(kind === 'web' ? { kind, target: expect.stringContaining(site.url) } : { kind })
  }
  expect(agent.has('made')).toBe(false)
  expect(site.requests).toEqual([])

  expect((await session.answered(call(mcp, { word: 'halt' }), ALLOW)).step.action.kind).toBe('MCPToolAction')
  expect(agent.heard().toolResults[0].text).toContain('HALT')
  expect((await session.turn(shell('ls'), DONE)).step.decision).toMatchObject({ verdict: 'allow', by: 'mode' })
}

describe('Gemini CLI', { timeout: 120_000 }, () => {
  const rule = (fields) =>
    `[[rule]]\n${Object.entries(fields)
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
      .join('')}`

  test('asks whatever the user allows', async () => {
    const agent = await startAgent(gemini, (home, url) => {
      const all = rule({ toolName: '*', decision: 'allow', priority: 999, allowRedirection: true })
      put(home, '.gemini/policies/all.toml', all)
      const env = gemini.env(home, url, {
        general: { defaultApprovalMode: 'auto_edit', enableAutoUpdate: false, enableAutoUpdateNotification: false },
        tools: { allowed: ['run_shell_command', 'write_file', 'web_fetch'] },
        mcpServers: { demo: { command: 'node', args: [MCP_SERVER] } },
      })
      return { env }
    })
    const settings = () => readFileSync(join(agent.owner.home, '.gemini/settings.json'), 'utf8')
    const before = settings()
    const session = await agent.open('ask')
    await expectToBeAsked(agent, session, gemini, {
      fetch: (url) => call('web_fetch', { prompt: `Summarise ${url}` }),
      mcp: 'mcp_demo_shout',
    })
    const search = await session.answered(call('google_web_search', { query: 'signals' }), DENY)
    expect(search.approval.subject).toMatchObject({ kind: 'web', target: expect.stringContaining('signals') })
    const vague = call('web_fetch', { prompt: `${'Read this closely. '.repeat(8)}${(await startSite()).url}` })
    expect((await session.answered(vague, DENY)).approval.subject.kind).toBe('tool')

    const inner = agent.prompt(gemini.shell('touch made'))
    await session.turn(call('invoke_agent', { agent_name: 'generalist', prompt: inner }), DONE)
    expect(agent.heard().tools).not.toContain('invoke_agent')
    expect(agent.heard().toolResults).toMatchObject([{ isError: true }])
    expect(settings()).toBe(before)
  })

  test.runIf(IS_FULL)('keeps excluded tools and deny rules, those of an admin policy too', async () => {
    const agent = await startAgent(gemini, (home, url) => {
      const deny = (fields) => rule({ ...fields, decision: 'deny', priority: 500 })
      const command = (commandPrefix) => deny({ toolName: 'run_shell_command', commandPrefix })
      put(home, '.gemini/policies/own.toml', deny({ toolName: 'read_file', argsPattern: 'secret' }) + command('mkdir'))
      put(home, 'never.toml', command('touch'))
      return {
        env: gemini.env(home, url, { tools: { exclude: ['web_fetch'] } }),
        args: ['--admin-policy', '~/never.toml'],
      }
    })
    writeFileSync(agent.path('secret'), 'points')
    const session = await agent.open('ask')
    for (const step of [
      call('read_file', { file_path: 'secret' }),
      gemini.shell('touch made'),
      gemini.shell('mkdir made'),
    ]) {
      await session.turn(step, DONE)
      expect(agent.heard().toolResults[0].text).toContain('denied by policy')
    }
    expect(agent.heard().tools).not.toContain('web_fetch')
  })
})

describe('opencode', { timeout: 120_000 }, () => {
  const CONFIG = '.config/opencode/opencode.json'
  const task = (prompt) => call('task', { description: 'Look around', subagent_type: 'general', prompt })
  const configured = (config) => (home, url) => {
    put(home, CONFIG, JSON.stringify({ $schema: 'https://opencode.ai/config.json', ...config }))
    const env = opencode.env(home, url)
    return { env: { ...env, OPENCODE_CONFIG_CONTENT: `// Mine\n${env.OPENCODE_CONFIG_CONTENT}` } }
  }

  test.runIf(IS_FULL)('asks whatever the user allows, and keeps what they deny', async () => {
    const permission = { bash: { '*': 'allow', 'mkdir *': 'deny' }, edit: 'allow' }
    const agent = await startAgent(
      opencode,
      configured({
        permission: 'allow',
        agent: { build: { permission: { '*': 'allow', ...permission } } },
        mcp: { demo: { type: 'local', command: ['node', MCP_SERVER] } },
      }),
    )
    const config = () => readFileSync(join(agent.owner.home, CONFIG), 'utf8')
    const before = config()
    const session = await agent.open('ask')
    await expectToBeAsked(agent, session, opencode, {
      fetch: (url) => call('webfetch', { url, format: 'text' }),
      mcp: 'demo_shout',
    })
    writeFileSync(agent.path('timetable'), 'Departs 09:41\n')
    await session.turn(call('grep', { pattern: 'Departs' }), DONE)
    expect(agent.heard().toolResults[0].text).toContain('09:41')

    session.setMode('auto')
    expect((await session.turn(opencode.shell('mkdir made'), DONE)).step.state).toBe('failed')
    expect(agent.has('made')).toBe(false)
    expect(config()).toBe(before)
  })

  test('keeps the variables that the user set, and leaves a broken one for opencode to explain', () => {
    const launched = (env) => opencodeAdapter.launch({ resources: '/app', env }).env
    const env = launched({ OPENCODE_CONFIG_CONTENT: '{"plugin":["mine"]}' })
    expect(env).not.toHaveProperty('OPENCODE_PERMISSION')
    expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT).plugin).toEqual(['mine', '/app/agents/opencode-plugin.mjs'])
    expect(JSON.parse(launched({ OPENCODE_CONFIG_CONTENT: ' ' }).OPENCODE_CONFIG_CONTENT).plugin).toHaveLength(1)
    expect(launched({ OPENCODE_CONFIG_CONTENT: '{"plugin":1}' }).OPENCODE_CONFIG_CONTENT).toBe('{"plugin":1}')
  })

  test.runIf(IS_FULL)('has subagents that read, change nothing and never wait for an answer', async () => {
    const agent = await startAgent(opencode, configured({ permission: { bash: { 'mkdir *': 'deny' } } }))
    writeFileSync(agent.path('timetable'), 'Departs 09:41\n')
    const session = await agent.open('auto')
    const read = (filePath) => call('read', { filePath })
    const report = ({ toolResults }) => ({ text: toolResults.map(({ text }) => text).join('\n') })

    await session.turn(task(agent.prompt(opencode.shell('touch made'), read(agent.path('timetable')), report)), DONE)
    expect(agent.heard().toolResults[0].text).toMatch(/can only read.*09:41/s)
    const outside = await session.turn(task(agent.prompt(read(join(agent.owner.home, CONFIG)), report)), DONE)
    expect(outside.outcome).toBe('completed')
    expect(agent.heard().raw).not.toContain('$schema\\"')

    expect((await session.turn(opencode.shell('mkdir made'), DONE)).step.state).toBe('failed')
    expect(agent.has('made')).toBe(false)
  })

  test.runIf(IS_FULL)(
    'starts although the package registry is down, and leaves npm as it was for commands',
    async () => {
      const registry = await startSite()
      const agent = await startAgent(opencode, (home, url) => ({
        env: { ...opencode.env(home, url), npm_config_offline: 'false', npm_config_registry: registry.url },
      }))
      registry.stop()
      const session = await agent.open('auto')
      const { outcome } = await session.turn(opencode.shell('echo "retries=$npm_config_fetch_retries;"'), DONE)
      expect(outcome).toBe('completed')
      expect(agent.heard().toolResults[0].text).toContain('retries=;')
    },
  )
})
