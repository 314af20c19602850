import { stripVTControlCharacters } from 'node:util'
import { startDeadline } from '#adapters/deadline.ts'
import type { AgentDefinition, Driver, DriverContext } from '#adapters/definition.ts'
import type { Answer, Denial, Mode } from '#core/policy/request.ts'
import { COMMAND } from '#core/session/session.ts'
import { tail } from '#core/text.ts'
import { plainText } from '#core/transcript/plain-text.ts'
import { halted, isSingle, type WorkstreamEvent } from '#core/workstreams/batch.ts'
import type { LocatedAgent } from '../agents/catalog.ts'
import { childEnvironment, type Environment } from '../processes/environment.ts'
import { PORT_VARIABLE } from '../processes/process-list.ts'
import { runTurn } from '../sessions/hosted.ts'
import { archive, newSideSession } from './agents.ts'
import type { Step } from './step.ts'

/** A command that runs longer is waiting for input or for changes, and holds up every merge behind it. */
const DEADLINE_MINUTES = 60
/** The end of a test run says what failed. The session has all of it. */
const OUTPUT_CHARS = 6000

/** What an agent is told of a question that the command line had no terminal for. */
export const NOBODY: Denial = {
  verdict: 'deny',
  from: 'nobody',
  reason: 'Nobody is there to ask, so this is denied. Go on without it if you can.',
}

/** A denial's reason is worded for a model, and a command's is read by a person. */
function explainDenial({ from, instruction, reason }: Denial): string {
  if (from === 'nobody') return 'There was no terminal to ask on. Run again in a terminal, or with --mode auto.'
  return from === 'user' && !instruction ? 'You denied it.' : reason
}

/** Waits for one command, which comes only once the policy has let it pass, and runs it in the system's shell. */
const RUNNER = `require('node:readline').createInterface(process.stdin).once('line', (line) => {
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env
  const { command, input } = JSON.parse(line)
  const child = require('node:child_process').spawn(command, { shell: true, env, stdio: [input ? 'pipe' : 'ignore', 1, 1] })
  child.stdin?.on('error', () => {}).end(input)
  child.on('exit', (code) => process.exit(code ?? 1))
})`

export interface Command {
  kind: 'Set-up' | 'Verify' | 'Commit' | 'Hook' | 'Push'
  line: string
  folder: string
  /** For a check: who asks for it. */
  purpose?: string
  input?: string
  /** Added to the login environment. */
  env?: Environment
  /** For a command that is git itself. */
  git?: LocatedAgent['git']
}

export type CommandEnd =
  | { outcome: 'passed' }
  | { outcome: 'failed'; output: string }
  /** It never ran, or never ended, which says nothing about the work. */
  | { outcome: 'unsettled'; event: WorkstreamEvent }

interface Listener {
  answered(answer: Answer): void
  printed(line: string): void
}

function defineProgram({ kind, folder, input }: Command, description: string, listener: Listener): AgentDefinition {
  function createDriver(host: DriverContext): Driver {
    const gone = new AbortController()
    const nothing = () => {}
    return {
      async prompt(command) {
        const subject = { kind: 'command', command, cwd: folder } as const
        const answer = await host.ask({ tool: kind, subject, description }, gone.signal)
        if (answer.verdict === 'allow') host.write(JSON.stringify({ command, input }))
        listener.answered(answer)
      },
      receive: listener.printed,
      dispose: () => gone.abort(),
      interrupt: nothing,
      setMode: nothing,
      setModel: nothing,
    }
  }
  const identity = { id: COMMAND, name: 'The command', command: process.execPath }
  return { ...identity, conversational: false, format: plainText, launch: () => ({ args: [] }), createDriver }
}

/** A single session's merge follows the mode that it has now. The user asked for it, so plan mode asks and does not refuse. */
function modeOf(step: Step): Mode {
  const { phase, session } = step.workstream()
  const own = step.sessions.get(session)
  if (!isSingle(step.batch()) || phase !== 'merging') return step.batch().options.mode
  const { mode } = own.ok ? own.value.view() : step.batch().options
  return mode === 'plan' ? 'ask' : mode
}

/** Runs a command as a session, so that it is shown, judged, logged and ended just as an agent's would be. */
export async function runCommand(step: Step, command: Command): Promise<CommandEnd> {
  const { sessions, catalog } = step
  const { kind, line, folder } = command
  const { spec } = step.workstream()
  const login = await catalog.loginEnvironment()
  step.say(`${kind}: ${line}`)
  const id = await newSideSession(step)
  const title = `${kind}: ${spec.title}`
  let output = ''
  let problem: string | undefined
  let ran = false
  let callOffDeadline: (() => void) | undefined

  function end(why?: string): void {
    problem ??= why && `The ${kind.toLowerCase()} command “${line}” ${why}`
    void session.close('stopped')
  }

  const purposes: Record<Command['kind'], string> = {
    'Set-up': 'This repository’s set-up command',
    Verify: 'This repository’s check',
    Commit: 'Commits the work, which runs this repository’s git hooks',
    Push: 'Pushes the work, which runs this repository’s git hook',
    Hook: 'This repository’s git hook, on the merged result',
  }
  const adapter = defineProgram(command, command.purpose ?? purposes[kind], {
    answered(answer) {
      ran = answer.verdict === 'allow'
      if (answer.verdict === 'deny') end(`was not run. ${explainDenial(answer)}`)
      const expire = () => end(`ran for ${DEADLINE_MINUTES} minutes, and was ended.`)
      if (ran) callOffDeadline = startDeadline(DEADLINE_MINUTES * 60_000, expire)
    },
    printed(text) {
      output = tail(`${output}${tail(text, OUTPUT_CHARS)}\n`, OUTPUT_CHARS)
    },
  })
  const executable = { file: process.execPath, args: ['-e', RUNNER] }
  // It is no agent, so of all that a session adds it takes only its workspace's ports.
  const environment: LocatedAgent['environment'] = (added) =>
    childEnvironment(login, { [PORT_VARIABLE]: added?.[PORT_VARIABLE], ...command.env, ELECTRON_RUN_AS_NODE: '1' })
  const program = { adapter, executable, args: [], environment, git: command.git }
  const session = sessions.adoptCommand({ id, folder, title, mode: modeOf(step) }, program)
  // There is no turn to interrupt, so Stop ends the process.
  const unsubscribe = session.onStop(() => {
    unsubscribe()
    queueMicrotask(end)
  })

  const turn = await runTurn(sessions, session, line, false)
  unsubscribe()
  callOffDeadline?.()
  await session.close('idle')
  archive(step.sessions, id)

  if (problem || turn.outcome === 'stopped')
    return { outcome: 'unsettled', event: halted(problem ? 'failed' : 'stopped', problem) }
  const failure = turn.outcome === 'failed' ? turn.message : undefined
  if (!ran) return { outcome: 'unsettled', event: halted('failed', failure ?? `“${line}” could not be started.`) }
  return failure ? { outcome: 'failed', output: stripVTControlCharacters(output) + failure } : { outcome: 'passed' }
}

/** The last lines of a failed command, for a person. */
export const lastLines = (output: string): string => output.trim().split('\n').slice(-8).join('\n')
