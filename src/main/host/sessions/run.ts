import { stripVTControlCharacters } from 'node:util'
import type { AgentDefinition, Driver, DriverContext, Launch, RunOptions } from '#adapters/definition.ts'
import { type Line, MAX_LINE_BYTES } from '#core/log.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import { tail } from '#core/text.ts'
import type { LocatedAgent } from '../agents/catalog.ts'
import { spawnAgent } from '../processes/agent-process.ts'
import { listenForHooks } from '../processes/hook-listener.ts'
import { AGENT_SESSION_VARIABLE } from '../processes/process-list.ts'
import type { Store } from '../store/store.ts'
import { openRunLog, type RunLog } from './run-log.ts'
import { createRunMachine } from './run-machine.ts'
import type { Sandbox } from './sandbox/sandbox.ts'

/** The end of stderr usually says why a program died. */
const LAST_WORDS_CHARS = 600

const OVERFLOW = `The agent printed a line of more than ${MAX_LINE_BYTES / 1024 / 1024} MB, which was skipped.`

export interface RunRequest {
  session: string
  agent: LocatedAgent
  options: Omit<RunOptions, 'env'>
  /** On top of the user's own variables. */
  env?: Launch['env']
  /** Set if it is confined. The caller closes it. */
  sandbox?: Sandbox
  store: Store
  relayScript: string
  driverContext: Omit<DriverContext, 'write'>
}

/** One process of a session, with its driver and its part of the log. */
export interface Run {
  adapter: AgentDefinition
  driver: Driver
  log: RunLog
  stop(): void
  exited: Promise<{ code: number; lastWords: string }>
}

export async function startRun(request: RunRequest): Promise<Result<Run, Failure>> {
  const { adapter, executable, args, environment, git } = request.agent
  const { sandbox } = request
  const confinedHooks = git && (await sandbox?.confineHooks(git.hooks))
  // What comes with Signalbox runs nothing of the project itself. Its artifacts' commands are confined one by one.
  const enclosing = git || adapter.bundled ? undefined : sandbox
  const hooks = adapter.usesHook ? await listenForHooks(answerHook) : undefined
  const hook = hooks && (enclosing?.letIn(hooks.channel) ?? hooks.channel)
  const options = { ...request.options, args, hook, confined: enclosing !== undefined, env: environment(request.env) }
  const machine = createRunMachine(options.folder, options.env, sandbox)
  const release = () => Promise.all([hooks?.close(), machine.close()])
  const prepared = await (adapter.prepare?.(options, machine) ?? Promise.resolve(adapter)).catch(async (error) => {
    await release()
    throw error
  })
  const launch = prepared.launch(options)
  let lastWords = ''

  function receive(line: Line): void {
    // Logged first, so that the driver's answer follows its cause.
    void log.append([{ ...line, stream: 'stdout', ts: Date.now(), replayed: driver.isReplay?.(line.text) }])
    enclosing?.readOutput(line.text)
    try {
      driver.receive(line.text)
    } catch (error) {
      void log.record({ type: 'notice', level: 'warning', text: `A line could not be read: ${messageOf(error)}` })
    }
  }

  async function answerHook(question: string, withdrawn: AbortSignal): Promise<string> {
    void log.append([{ stream: 'stdout', ts: Date.now(), text: question }])
    const answer = await driver.answerHook?.(question, withdrawn)
    // As with `write`, an agent that is being ended takes no further step.
    if (answer === undefined || stopped) throw new Error('The agent is being ended.')
    void log.append([{ stream: 'stdin', ts: Date.now(), text: answer }])
    return answer
  }

  function receiveOutput(lines: Line[]): void {
    child.setWatched(request.store.isWatched(request.session))
    lines.forEach(receive)
  }

  function receiveErrors(lines: Line[]): void {
    const ts = Date.now()
    void log.append(lines.map((line) => ({ ...line, stream: 'stderr', ts })))
    for (const { text } of lines) lastWords = tail(`${lastWords}\n${tail(text, LAST_WORDS_CHARS)}`, LAST_WORDS_CHARS)
  }

  const spawned = await spawnAgent({
    relayScript: request.relayScript,
    executable,
    args: [...args, ...launch.args],
    cwd: options.folder,
    env: {
      ...environment({ ...request.env, ...launch.env, [AGENT_SESSION_VARIABLE]: request.session }),
      ...confinedHooks,
    },
    sandbox: enclosing?.address,
    onLines: (stream, lines) => (stream === 'stdout' ? receiveOutput(lines) : receiveErrors(lines)),
    onOverflow: () => void log.record({ type: 'notice', level: 'warning', text: OVERFLOW }),
  })
  if (!spawned.ok) {
    await release()
    return fail({ kind: 'no-start', message: spawned.error })
  }

  const child = spawned.value
  const log = openRunLog(request.store, request.session, adapter.format.id, child)
  let stopped = false

  function write(text: string): void {
    // An answer to an expired request would let an agent that is being ended take another step.
    if (stopped) return
    const sent = child.write(text)
    if (sent.ok) void log.append([{ stream: 'stdin', ts: Date.now(), text }])
    else void log.record({ type: 'notice', level: 'warning', text: sent.error })
  }

  function stop(): void {
    stopped = true
    child.stop()
  }

  const driver = prepared.createDriver({ ...request.driverContext, write }, options)
  if (driver.receiveParsed) log.onParsed(driver.receiveParsed)
  const exited = child.exited.then(async ({ code }) => {
    stopped = true
    driver.dispose?.()
    // The parser may yet say, of the last lines, that the turn failed.
    if (driver.receiveParsed) await request.store.unlessStalled()
    await release()
    return { code, lastWords: stripVTControlCharacters(lastWords).trim() }
  })
  return ok({ adapter, driver, log, stop, exited })
}
