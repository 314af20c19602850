import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { startServices } from '#main/host/api/services.ts'
import { claudeEnv } from '../../support/claude-env.ts'
import { codexEnv } from '../../support/codex-env.ts'
import { serveContract } from '../../support/contract.ts'
import { startModelServer } from '../../support/model-server/index.ts'
import { opencodeEnv } from '../../support/opencode-env.ts'
import { claudeSignIn } from '../../support/plan-limits.ts'
import { startOwner, until } from '../../support/services.ts'

export const CLAUDE = 'claude_local'
export const CODEX = 'codex_local'

export const bash = (command, more) => ({
  tools: [{ name: 'Bash', input: { command, description: 'Run it' } }],
  ...more,
})

/** A host with the real agents, whose model follows these scripts. Claude's default account is on a plan. */
export async function startAgents(scripts, settings = {}, otherAgents = {}) {
  const model = await startModelServer(scripts)
  onTestFinished(model.close)
  const first = await startOwner((home) => {
    const { ANTHROPIC_API_KEY: _, ...claude } = claudeEnv(home, model.url)
    const agents = {
      [CLAUDE]: { env: { ...claude, CLAUDE_CODE_OAUTH_TOKEN: 'token-of-default' } },
      [CODEX]: { env: codexEnv(home, model.url) },
      opencode_local: { env: opencodeEnv(home, model.url) },
      ...otherAgents,
    }
    return { agents, ...settings }
  })
  const { home, folder, paths, bundle } = first
  let services = first
  let client = await (await serveContract(services))()
  const view = (id) => services.sessions.get(id).value.view()

  function write(path, text) {
    mkdirSync(dirname(join(home, path)), { recursive: true })
    writeFileSync(join(home, path), text)
  }

  async function rested(id, status = 'idle') {
    await until(() => ['idle', 'failed', 'paused'].includes(view(id).status)).toBe(true)
    if (view(id).status !== status) throw new Error(`It is ${view(id).status}: ${view(id).failure?.message}`)
    await services.store.settled()
    return view(id)
  }

  return {
    model,
    home,
    folder,
    view,
    write,
    rested,
    items: first.items,
    services: () => services,
    call: (name, input = {}) => client.call(name, input),
    must: (name, input) => client.must(name, input),
    start: async (agent, prompt, more) => (await client.must('createSession', { agent, folder, prompt, ...more })).id,
    send: (session, text) => client.must('sendPrompt', { id: crypto.randomUUID(), session, text }),
    signInToClaude: (name) => write(`.claude-${name}/.credentials.json`, claudeSignIn(`token-of-${name}`)),

    /** All tokens that the model's server has reported. */
    served() {
      const sum = (kind) => model.requests.reduce((total, { usage }) => total + (usage?.[kind] ?? 0), 0)
      return { inputTokens: sum('input'), outputTokens: sum('output'), cachedTokens: sum('cached') }
    },

    async restart(meanwhile) {
      await services.close()
      meanwhile()
      services = (await startServices(paths, bundle)).value
      onTestFinished(services.close)
      client = await (await serveContract(services))()
    },
  }
}
