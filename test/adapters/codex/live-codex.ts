import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join, normalize } from 'node:path'
import { createInterface } from 'node:readline'
import { onTestFinished } from 'vitest'
import { codexAdapter } from '#adapters/codex/index.ts'
import { decide, pathsOf } from '#core/policy/policy.ts'
import { listenForHooks } from '#main/host/processes/hook-listener.ts'
import { codexEnv } from '../../support/codex-env.ts'
import { startModelServer } from '../../support/model-server/index.ts'
import { transcriptOf } from '../../support/transcript.ts'
import { call, scratchHome, until } from '../claude/live-claude.ts'

export { call, DONE, NEVER, scratchHome, until } from '../claude/live-claude.ts'

export const COMPLETED = { type: 'turn-ended', outcome: 'completed' }
export const INTERRUPTED = { type: 'turn-ended', outcome: 'interrupted' }
export const exec = (cmd, more?) => call('exec_command', { cmd, ...more })
export const patch = (...lines) => call('apply_patch', ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'))

/**
 * The real CLI behind the real driver and policy. `user` answers what the policy leaves open; `config` rewrites
 * config.toml, whose last table is the provider's; `env` makes more variables out of the usual ones.
 */
export async function startCodex(scripts, { place = scratchHome(), user, config, env: more, ...run } = {}) {
  const server = await startModelServer(scripts)
  const usual = codexEnv(place.home, server.url)
  const env = { ...usual, ...more?.(usual) }
  const configFile = join(place.home, '.codex/config.toml')
  if (config) writeFileSync(configFile, config(readFileSync(configFile, 'utf8')))
  const hooks = await listenForHooks(async (question, withdrawn) => {
    lines.push({ stream: 'stdout', text: question })
    const answer = await driver.answerHook(question, withdrawn)
    lines.push({ stream: 'stdin', text: answer })
    return answer
  })
  const resources = join(import.meta.dirname, '../../../resources')
  const options = { folder: place.folder, mode: 'ask', env, resources, hook: hooks.channel, ...run }
  const launch = codexAdapter.launch(options)
  // In a group of its own, because `codex` is a script that starts the real program.
  const child = spawn('codex', launch.args, { cwd: place.folder, env: { ...env, ...launch.env }, detached: true })
  const closed = once(child, 'close')
  child.stdin.on('error', () => {})

  const lines = []
  const events = []
  const judged = []
  const asked = []
  let mode = options.mode

  const driver = codexAdapter.createDriver(
    {
      write(text) {
        lines.push({ stream: 'stdin', text })
        child.stdin.write(`${text}\n`)
      },
      emit: (event) => events.push(event),
      async ask(request, withdrawn) {
        judged.push(request)
        const where = { ...place, grants: [] }
        const paths = pathsOf(request.subject, where).filter((path) =>
          `${normalize(path)}/`.startsWith(`${place.folder}/`),
        )
        const inside = new Map(paths.map((path) => [path, path.slice(place.folder.length + 1)]))
        const ruling = decide(request, { ...where, mode, inside })
        if (ruling.verdict !== 'ask') return ruling
        asked.push(request)
        return { byUser: true, ...(user ? await user(request, withdrawn) : { verdict: 'allow' }) }
      },
    },
    options,
  )
  child.stderr.resume()
  createInterface({ input: child.stdout }).on('line', (text) => {
    lines.push({ stream: 'stdout', text })
    driver.receive(text)
  })

  async function kill() {
    driver.dispose()
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL')
    await closed
  }
  onTestFinished(async () => {
    await kill()
    await hooks.close()
    await server.close()
  })

  const eventsOf = (...types) => events.filter((event) => types.includes(event.type))
  const endings = () => eventsOf('turn-ended', 'failed')
  const items = () => transcriptOf(codexAdapter.format, lines)
  const itemsOf = (kind) => items().filter((item) => item.kind === kind)
  return {
    ...place,
    driver,
    requests: server.requests,
    judged,
    asked,
    eventsOf,
    endings,
    items,
    itemsOf,
    kill,
    states: () => itemsOf('step').map((step) => step.state),
    texts: (kind = 'assistant') => itemsOf(kind).map((item) => item.text),
    results: () => server.requests.at(-1).toolResults.map(({ text }) => text),
    nativeId: () => eventsOf('identified').at(-1)?.nativeId,
    config: () => readFileSync(configFile, 'utf8'),
    setMode(next) {
      mode = next
      driver.setMode(next)
    },
    /** Resolves with the event that ends the turn. */
    turn(text) {
      const before = endings().length
      driver.prompt(text)
      return until(() => endings()[before])
    },
  }
}
