import type { LimitWindow } from '#core/accounts/limits.ts'
import type { AdapterCapability } from '#core/capabilities.ts'
import type { ParserReport } from '#core/parsers/sandboxed.ts'
import type { Answer, Mode, PermissionRequest, Ruling } from '#core/policy/request.ts'
import type { Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import type { AgentCommand, LiveFacts } from '#core/session/live.ts'
import type { ModelChoice } from '#core/session/session.ts'
import type { Format } from '#core/transcript/entry.ts'
import type { Usage } from '#core/transcript/item.ts'
import type { ModelUsage } from '#core/usage/usage.ts'
import type { AccountSupport } from './accounts.ts'
import type { FindFootprint } from './footprint.ts'

export type DriverEvent =
  /** The id that resumes this conversation. Sent only once the agent would really accept it. */
  | { type: 'identified'; nativeId: string }
  /** The conversation was cleared, and there is nothing to resume until the next `identified`. */
  | { type: 'cleared' }
  /** Where the conversation ends now, as `forkAt` takes it. Without `at`, it cannot be forked here. */
  | { type: 'reached'; nativeId: string; at?: string }
  | { type: 'models'; models: ModelChoice[] }
  /** The model that the agent has opened the conversation with. */
  | { type: 'model-in-use'; model: string }
  | { type: 'commands'; commands: AgentCommand[] }
  /** Facts that are left out stay as they were. */
  | { type: 'live'; facts: LiveFacts }
  /** The agent began a turn that no prompt asked for, as when a background subagent reports back. */
  | { type: 'turn-started' }
  /** Exactly one for each turn, unless the process dies first. */
  | { type: 'turn-ended'; outcome: 'completed' | 'interrupted' }
  /** Ends the turn, if there is one. The parser puts the same message in the transcript. `fatal` ends the process. */
  | { type: 'failed'; failure: Failure; fatal?: boolean }
  /** Spent since the last such event. `byModel` divides it, and `calls` are the vendor's ids of the model's answers. */
  | { type: 'usage'; usage: Usage; byModel?: ModelUsage[]; calls?: string[] }
  /** How much of its plan the account has used. Windows that are left out stay as they were. */
  | { type: 'limits'; windows: LimitWindow[] }
  /** How full the model's context is, in tokens. */
  | { type: 'context'; used: number; size: number }
  /** How many things the agent is doing outside any turn. While there are some, it is not idle. */
  | { type: 'background'; count: number }
  /** The agent works in this folder from now on, such as a worktree that it has made. */
  | { type: 'moved'; folder: string }
  /** The agent entered plan mode by itself. */
  | { type: 'planning' }
  | { type: 'tool-started' | 'tool-ended'; tool: string }
  /** A finished message of the agent's own, not a subagent's. The last one of a turn is its answer. */
  | { type: 'said'; text: string }
  /**
   * The next piece of such a message, as it streams. `said`, or the end of the turn, ends the message. An agent that is
   * not `conversational` says each line, and its message goes on until the next prompt or its exit.
   */
  | { type: 'saying'; delta: string }
  /** The answer that `outputSchema` asked for, from an agent that gives it apart from its text. */
  | { type: 'structured'; value: unknown }
  /** Something that the user should know and that the agent's output does not say. */
  | { type: 'notice'; level: 'info' | 'warning' | 'error'; text: string }

/** What a session gives its driver. */
export interface DriverContext {
  /** Sends one line to the agent, and logs it. */
  write(line: string): void
  emit(event: DriverEvent): void
  /** The policy's view of a step that the agent announces. It never waits for the user. A denial is logged. */
  screen(request: PermissionRequest): Promise<Ruling>
  /** The policy, then the user, for as long as that takes. Abort the signal when the agent withdraws the request. */
  ask(request: PermissionRequest, withdrawn: AbortSignal): Promise<Answer>
}

/** Speaks one protocol to one process. It alone supplies what is decided; what is shown comes from the parser. */
export interface Driver {
  /** A line of stdout. It must not throw, whatever the line holds. */
  receive(line: string): void
  /** What an addon's parser has made of the output, once that is committed. It may end a turn, and never allows a step. */
  receiveParsed?(report: ParserReport): void
  /** For a line agent that has turns: how far the last prompt that it was given has come. */
  progress?(): 'silent' | 'answering' | 'ended' | undefined
  /** Answers a line from the hook that `launch` gave the agent. Both are logged. It may wait for the user. */
  answerHook?(line: string, withdrawn: AbortSignal): Promise<string>
  /** Whether a line that is about to be received repeats history. */
  isReplay?(line: string): boolean
  /** Starts a turn. It may be called at once, before any handshake has finished. Images are `data:` URLs. */
  prompt(text: string, images?: string[]): void
  /** Adds a message to the running turn. It returns `undefined`, and sends nothing, if there is none. */
  steer?(text: string, images?: string[]): Promise<Result<unknown>> | undefined
  /** Ends one of the tasks that it has listed. */
  stopTask?(id: string): Promise<Result<void>>
  /** One of the levels that the model lists, or `undefined` for the agent's own default. */
  setEffort?(effort: string | undefined): void
  /** Asks the agent to end its turn. If it does not, the session ends the process. */
  interrupt(): void
  setMode(mode: Mode): void
  /** `undefined` is the agent's own default. */
  setModel(model: string | undefined): void
  /** The process is gone. */
  dispose?(): void
}

/** How a program that an agent runs as a hook reaches the driver: it sends one line, and reads one. */
export interface HookChannel {
  /** The program that runs a script as Node does, when `ELECTRON_RUN_AS_NODE` is set. */
  runtime: string
  /** A local socket, a named pipe, or the number of a port on 127.0.0.1. */
  address: string
}

export interface RunOptions {
  folder: string
  /** For a folder in a worktree: the one in the user's own checkout that it stands for. */
  origin?: string
  mode: Mode
  model?: string
  /** The native id of the conversation to continue. */
  resume?: string
  /** Continue a copy of it that ends here, and leave the original as it is. */
  forkAt?: string
  /** What that conversation has cost so far, for agents that report only a total. */
  spentUsd?: number
  /** A JSON Schema for each turn's answer. An agent that has no option for one ignores it. */
  outputSchema?: object
  /** The real path of Signalbox's `resources` folder, for files that an agent must be pointed at. */
  resources: string
  /** The user's own arguments, from settings. They come before those of `launch`. */
  args?: readonly string[]
  /** It runs in Signalbox's sandbox, inside which no sandbox of its own can start. */
  confined?: boolean
  /** The folder of the agent's default account, if this run's account shares the settings of that. */
  sharesWith?: string
  /** Its account is a named one that is signed in, so no key in the agent's settings may be used. */
  usesSignIn?: boolean
  /** Given to an agent that `usesHook`. */
  hook?: HookChannel
  /** The environment that the agent starts from. */
  env: Readonly<Record<string, string | undefined>>
}

interface ShellCommand {
  command: string
  input: string
  /** On top of the agent's environment. */
  variables: Record<string, string>
  signal: AbortSignal
}

/** The disk and the shell, for an agent that must be told what its own configuration holds. */
export interface Machine {
  platform: string
  /** `undefined` if there is no such file. */
  readText(path: string): Promise<string | undefined>
  /** The names in a folder. One that is not there has none. */
  list(folder: string): Promise<string[]>
  /** With its links followed, if it is there. */
  realPath(path: string): Promise<string>
  /** Returns the path of a private file, which is removed when the run ends. */
  writeTemporary(name: string, text: string): Promise<string>
  /** Runs in the session's folder. There is no `code` if it did not start or was ended. */
  runShell(command: ShellCommand): Promise<{ code: number | undefined; stdout: string; stderr: string }>
}

export interface Launch {
  /** Never a prompt or a secret: other users can read a command line. */
  args: string[]
  /** Added to the environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>
}

export interface Credentials {
  /** An Anthropic key. With neither this nor `useLocalCredentials`, the CLI decides. */
  apiKey?: string
  /** Use the CLI's own sign-in, and keep any key from it. */
  useLocalCredentials?: boolean
}

/** An agent's folder: `inner` within the one that the variable names, or else within `fallback` in the user's home. */
export interface HistoryHome {
  variable: string
  fallback: string
  inner?: string
}

/** An agent's own interactive interface, to which a session can be handed. */
export interface OwnTerminal {
  resume(options: Pick<RunOptions, 'mode' | 'model' | 'env' | 'args' | 'usesSignIn'> & { resume: string }): Launch
  signIn: Launch
  /** The append-only file, a record to a line, that the agent keeps of each conversation. */
  history: {
    format: Format
    home: HistoryHome
    /** A glob for that file, within the folder. */
    pattern(nativeId: string): string
    /** Where in the folder a conversation from another machine is put, so that it can be resumed in `folder`. */
    place(nativeId: string, folder: string, now: Date): string | undefined
    /** The conversation in whose file one that starts with this line leaves its earlier part. */
    goesOnFrom?(firstLine: string): string | undefined
  }
}

/** How to start one type of agent and speak to it. `createAdapter` builds the runner and the single calls on this. */
export interface AgentDefinition {
  /** The agent type, such as `claude_local`. */
  id: string
  name: string
  /** None, unless given. */
  capabilities?: AdapterCapability[]
  /** The program to look for, unless settings give a path. */
  command: string
  /** For an agent that comes with Signalbox: its script, which runs on Signalbox's own Node in place of `command`. */
  bundled?: string
  /** It works only in a throw-away copy of this folder of `resources`, and starts with this prompt. */
  sample?: { project: string; prompt: string }
  /** A later release brought this type, so an agent that the user or an addon gives the same type takes its place. */
  replaceable?: boolean
  /** For a program that is slow to say its version: the npm package from which to read that instead. */
  npmPackage?: string
  /** How to get the agent, shown when it is not found. */
  install?: { command: string; url: string }
  /** False for an agent that never asks and has no turns to resume, such as a plain command. */
  conversational: boolean
  /** The artifacts in its text are carried out: it emits `saying`. */
  artifacts?: boolean
  /** It emits `reached`, and honours `forkAt`. */
  forks?: boolean
  /** With one of these tools it sets itself a prompt for later, so its process may idle for much longer. */
  schedulingTools?: string[]
  /** It asks through a hook of its own, which its driver answers with `answerHook`. */
  usesHook?: boolean
  format: Format
  ownTerminal?: OwnTerminal
  /** It can have named accounts. That takes `ownTerminal` too. */
  accounts?: AccountSupport
  /** For an agent that does not list its commands itself. */
  commands?: AgentCommand[]
  /** Files of a folder that configure this agent, beyond those that every agent is asked about. */
  configFiles?: string[]
  /** Without it, a confined agent has only its workspace, and its model's site is a question. */
  footprint?: FindFootprint
  /** Called before each start. What it gives stands in for this definition's `launch` and `createDriver`. */
  prepare?(options: RunOptions, machine: Machine): Promise<Pick<AgentDefinition, 'launch' | 'createDriver'>>
  launch(options: RunOptions): Launch
  /** The variables that make the agent use these credentials, if they are meant for it. */
  credentialVariables?(credentials: Credentials): Launch['env']
  /** Called when the process has started. It may write at once. */
  createDriver(context: DriverContext, options: RunOptions): Driver
}
