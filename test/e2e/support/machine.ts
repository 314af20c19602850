import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { buffer, text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { _electron, test as base, expect } from '@playwright/test'
import { AGENTS_BIN, CLAUDE_STATE, claudeEnv, finishOnboarding } from '../../support/claude-env.ts'
import { IS_FULL } from '../../support/full.ts'
import { startModelServer } from '../../support/model-server/index.ts'
import { steadyCalls } from './steady-calls.ts'
import { windowParts } from './window.ts'

export { expect }

export const ELECTRON = process.env.SIGNALBOX_TEST_ELECTRON
export const MAIN = join(process.env.SIGNALBOX_OUT_DIR, 'main')
export const FAKE_AGENT = fileURLToPath(new URL('../../support/fake-agent.mjs', import.meta.url))
export const STREAMING_AGENT = fileURLToPath(new URL('../../support/streaming-agent.mjs', import.meta.url))

/** Settings for a test that only passes through the demo, whose pauses and sandboxes take seconds. */
export const QUICK_DEMO = { sandbox: 'never', agents: { demo: { args: ['--unpaced'] } } }

const TAKES_PICTURES = IS_FULL || Boolean(process.env.SIGNALBOX_TEST_PICTURES)

/** A process that has ended stays listed until it is reaped, which in a container nobody may do. */
function isAlive(pid) {
  try {
    process.kill(pid, 0)
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

/** Makes a folder for the PATH that holds only these of the pinned agents. */
function installAgents(home, names) {
  const bin = join(home, '.bin')
  mkdirSync(bin)
  for (const name of names) symlinkSync(join(AGENTS_BIN, name), join(bin, name))
  return bin
}

/**
 * Lets the page start from the code that this worker's earlier tests compiled, as it does on a user's second launch.
 * Chromium checks each entry against its source.
 */
function keepCompiledPage(home, cache) {
  const profile = join(home, '.local/share/signalbox/profile')
  if (existsSync(profile)) return
  for (const folder of [profile, cache]) mkdirSync(folder, { recursive: true, mode: 0o700 })
  symlinkSync(cache, join(profile, 'Code Cache'), 'junction')
}

/** A user's machine: an empty home folder with one project, and a scripted model. */
async function createMachine(testInfo, agents) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'sb-')))
  const folder = join(home, 'storefront')
  mkdirSync(folder)
  const scripts = {}
  const model = await startModelServer(scripts)
  const { DISPLAY, XAUTHORITY, NODE_COMPILE_CACHE } = process.env
  const env = { ...claudeEnv(home, model.url), SHELL: '/bin/bash', ...(NODE_COMPILE_CACHE && { NODE_COMPILE_CACHE }) }
  env.PATH = env.PATH.replace(AGENTS_BIN, installAgents(home, agents))
  const display = { ...(DISPLAY && { DISPLAY }), ...(XAUTHORITY && { XAUTHORITY }) }
  const apps = []
  const pageErrors = []

  function write(path, content, options) {
    mkdirSync(dirname(join(home, path)), { recursive: true })
    writeFileSync(join(home, path), content, options)
    if (path === CLAUDE_STATE) finishOnboarding(home)
    return join(home, path)
  }

  const settings = (value) => write('.config/signalbox/settings.json', JSON.stringify(value))

  /** Runs the command line with this on its stdin, and no display. */
  async function cliWith(input, ...args) {
    const command = ['--disable-warning=ExperimentalWarning', join(MAIN, 'cli.js'), ...args]
    const child = spawn(ELECTRON, command, { cwd: folder, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } })
    child.stdin.end(input)
    const [bytes, stderr, [code]] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'exit')])
    return { code, bytes, stderr, stdout: bytes.toString(), json: () => JSON.parse(bytes.toString()) }
  }

  /** The process id of the host, while one listens. */
  function hostPid() {
    const file = join(home, '.local/share/signalbox/host.json')
    const pid = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).pid : undefined
    return pid !== undefined && isAlive(pid) ? pid : undefined
  }

  /** Ends the host that this machine's subcommands started, and waits until it is gone. */
  async function endHost(signal) {
    const pid = hostPid()
    if (pid === undefined) return
    process.kill(pid, signal)
    await expect.poll(() => isAlive(pid), { intervals: [20] }).toBe(false)
  }

  async function launch(...args) {
    if (NODE_COMPILE_CACHE) keepCompiledPage(home, join(NODE_COMPILE_CACHE, `page-${testInfo.parallelIndex}`))
    const app = await _electron.launch({
      executablePath: ELECTRON,
      args: [join(MAIN, 'index.js'), '--', ...args],
      env: { ...env, ...display },
      chromiumSandbox: process.getuid?.() !== 0,
      colorScheme: null,
    })
    steadyCalls(app)
    const child = app.process()
    const exited = once(child, 'exit')
    apps.push({ app, child })
    const page = await app.firstWindow()
    page.on('pageerror', (error) => pageErrors.push(error))
    return {
      app,
      ...windowParts(page),
      quit: () => app.close(),
      /** Main alone, as a crash would. */
      async kill() {
        child.kill('SIGKILL')
        await exited
      },
      /** Saves a picture under test-results, if a person wants to look at them. */
      async shot(name) {
        if (TAKES_PICTURES) await page.screenshot({ path: testInfo.outputPath(`${name}.png`) })
      },
    }
  }

  return {
    home,
    folder,
    env,
    display,
    model,
    database: join(home, '.local/share/signalbox/signalbox.db'),
    write,
    settings,
    launch,
    hostPid,
    endHost,
    script: (more) => Object.assign(scripts, more),

    /** Puts the fake agent, with these steps, in Claude Code's place. */
    fakeClaude: (...steps) =>
      settings({ agents: { claude_local: { path: process.execPath, args: [FAKE_AGENT, ...steps] } } }),

    /** Defines the agent type `streaming`. With no steps, it takes them from each prompt. */
    streamingAgent: (...steps) =>
      settings({ agents: { streaming: { command: [process.execPath, STREAMING_AGENT, ...steps], protocol: 'acp' } } }),

    cliWith,
    cli: (...args) => cliWith('', ...args),

    async dispose() {
      for (const { app, child } of apps) {
        if (child.exitCode !== null || child.signalCode !== null) continue
        if (testInfo.status !== testInfo.expectedStatus) {
          await app
            .windows()[0]
            ?.screenshot({ path: testInfo.outputPath('failure.png'), timeout: 5000 })
            .catch(() => {})
        }
        await app.close()
      }
      await endHost('SIGTERM')
      await model.close()
      rmSync(home, { recursive: true, force: true, maxRetries: 5 })
      expect(pageErrors).toEqual([])
    },
  }
}

export const test = base.extend({
  // The start screen asks each agent for its version, which takes Gemini CLI and opencode longer than the app's launch.
  agents: [['claude', 'codex'], { option: true }],
  machine: async ({ agents }, use, testInfo) => {
    const machine = await createMachine(testInfo, agents)
    await use(machine)
    await machine.dispose()
  },
})

/** A step of the scripted model that calls one tool. */
export const tool = (name, input, more = {}) => ({ tools: [{ name, input }], ...more })
export const bash = (command, more) => tool('Bash', { command, description: 'Run a command' }, more)
