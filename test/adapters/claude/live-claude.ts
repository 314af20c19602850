import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { onTestFinished, vi } from 'vitest'
import { claudeAdapter } from '#adapters/claude/index.ts'
import { decide, pathsOf } from '#core/policy/policy.ts'
import { claudeEnv } from '../../support/claude-env.ts'
import { startModelServer } from '../../support/model-server/index.ts'
import { transcriptOf } from '../../support/transcript.ts'

export const call = (name, input) => ({ tools: [{ name, input }] })
export const bash = (command, more?) => call('Bash', { command, ...more })
export const DONE = { text: 'Done.' }
export const NEVER = new Promise(() => {})

export const until = (condition) => vi.waitUntil(condition, { timeout: 45_000, interval: 5 })

/** A scratch home with a project folder in it. `files` are relative to the home; objects are written as JSON. */
export function scratchHome(files = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'signalbox-claude-')))
  const folder = join(home, 'project')
  mkdirSync(folder)
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true })
    writeFileSync(
      join(home, path),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    )
  }
  return { home, folder, has: (name) => existsSync(join(folder, name)) }
}

/** The real CLI behind the real driver and policy. `user` answers what the policy leaves open; `host` overrides. */
export async function startClaude(scripts, { place = scratchHome(), user, host, env: moreEnv, ...run } = {}) {
  const server = await startModelServer(scripts)
  const env = { ...claudeEnv(place.home, server.url), ...moreEnv }
  const options = { folder: place.folder, mode: 'ask', env, ...run }
  const launch = claudeAdapter.launch(options)
  const child = spawn('claude', launch.args, { cwd: place.folder, env: { ...env, ...launch.env } })
  const closed = once(child, 'close')
  child.stdin.on('error', () => {})

  const lines = []
  const events = []
  const screened = []
  const asked = []
  let mode = options.mode

  function judge(request) {
    const paths = pathsOf(request.subject, { ...place, grants: [] }).filter((path) =>
      path.startsWith(`${place.folder}/`),
    )
    const inside = new Map(paths.map((path) => [path, path.slice(place.folder.length + 1)]))
    return decide(request, { ...place, grants: [], mode, inside })
  }

  const driver = claudeAdapter.createDriver(
    {
      write(text) {
        lines.push({ stream: 'stdin', text })
        child.stdin.write(`${text}\n`)
      },
      emit(event) {
        events.push(event)
        if (event.type === 'planning') mode = 'plan'
      },
      async screen(request) {
        screened.push(request)
        return judge(request)
      },
      async ask(request, withdrawn) {
        const ruling = judge(request)
        if (ruling.verdict !== 'ask') return ruling
        asked.push(request)
        return user ? user(request, withdrawn) : { verdict: 'allow' }
      },
      ...host,
    },
    options,
  )
  createInterface({ input: child.stderr }).on('line', (text) => lines.push({ stream: 'stderr', text }))
  createInterface({ input: child.stdout }).on('line', (text) => {
    lines.push({ stream: 'stdout', text })
    driver.receive(text)
  })

  async function quit(signal = 'SIGTERM') {
    driver.dispose()
    child.kill(signal)
    await closed
  }
  onTestFinished(async () => {
    await quit('SIGKILL')
    await server.close()
  })

  const eventsOf = (...types) => events.filter((event) => types.includes(event.type))
  const endings = () => eventsOf('turn-ended', 'failed')
  const items = () => transcriptOf(claudeAdapter.format, lines)
  const itemsOf = (kind) => items().filter((item) => item.kind === kind)
  return {
    ...place,
    driver,
    requests: server.requests,
    screened,
    asked,
    eventsOf,
    endings,
    items,
    itemsOf,
    texts: (kind = 'assistant') => itemsOf(kind).map((item) => item.text),
    nativeId: () => eventsOf('identified').at(-1)?.nativeId,
    quit,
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
