import type { DriverEvent, Launch, RunOptions } from '#adapters/definition.ts'
import type { UserReply } from '#core/contract/contract.ts'
import type { ConsoleRecord, ExitReason } from '#core/log.ts'
import type { Denial, Mode } from '#core/policy/request.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Purpose } from '#core/session/handoff.ts'
import type { Prompt, SessionRecord, SessionView } from '#core/session/session.ts'
import type { Worker } from '../agents/accounts/accounts.ts'
import type { Artifacts } from './artifacts/artifacts.ts'

/** What can be changed in a session's record. Its queue changes only through its state machine. */
type SessionChanges = Partial<Omit<SessionRecord, 'queue'>>

/** What a session of any kind can do. */
interface SessionBase {
  view(): SessionView
  /** As it is stored. The view has only the start of each queued message. */
  record(): SessionRecord
  update(changes: SessionChanges): void
  /** Announces its view again, after a change to its workspace. */
  publish(): void
  /** Adds a record to its log. Resolves when the store has been given it. */
  note(record: ConsoleRecord): Promise<void>
  /** Sends a message, or queues it. */
  submit(text: string, images?: string[]): void
  /** Starts its program if that is not up, and lets a held queue go. */
  wake(): void
  /** Tries again what failed: the start, or the last prompt. */
  retry(): Promise<void>
  setMode(mode: Mode): void
  /** Resolves when its process tree is gone. */
  close(reason: ExitReason): Promise<void>
  /** From now on, work that is still under way, such as a rewind, can neither start the session nor store to it. */
  discard(): void
}

/** For the kinds whose program works in turns, and asks before it acts. */
export interface TurnControls {
  hasProcess(): boolean
  stop(): void
  /** Someone asked for the work to end. */
  onStop(listener: () => void): () => void
  answer(approval: string, reply: UserReply): Result<void>
  /** Denies a request on behalf of the mode, not of the user. */
  refuse(approval: string, denial: Denial): void
}

/** What code that drives a conversation adds to its agent's starts. It is never stored: the variables may hold a key. */
export interface LaunchOptions extends Pick<RunOptions, 'outputSchema'>, Pick<Launch, 'env'> {}

/** Who is to go on with a conversation, and what they are told. */
export interface Switch extends Worker {
  /** For another agent: the brief as the user has left it. */
  brief?: string
  /** What the user began that from, since a draft that is written now can differ. */
  draft?: string
  /** How many tokens its model takes, if that is known. */
  contextTokens?: number
  prompt?: string
}

export interface IdleProcess {
  /** When it began to work, by `processClock`. One that has had no prompt has none. */
  workingSince?: number
  /** Whether its steps have left files in the temporary folders of its sandbox, which end with it. */
  hasTemporaryFiles(): Promise<boolean>
}

/** A conversation with an agent. */
export interface ConversationSession extends SessionBase, TurnControls {
  kind: 'conversation'
  artifacts: Artifacts
  onEvent(listener: (event: DriverEvent) => void): () => void
  setModel(model: string | null): void
  setEffort(effort: string | undefined): void
  unqueue(prompt: string): Result<Prompt>
  /** Sends a queued message into the turn that is under way. */
  steer(prompt: string): Promise<Result<void>>
  stopTask(task: string): Promise<Result<void>>
  /** Has it go on by itself when the limit that it has reached resets. A stop calls that off. */
  waitForReset(): Result<void>
  /** Has another agent or account go on with it. */
  switchTo(target: Switch): Promise<Result<void>>
  setLaunchOptions(options: LaunchOptions): void
  /** Keeps the agent from starting until some other work has ended. Messages wait in the queue. */
  holdUntil(work: Promise<unknown>): void
  /** Ends the agent's process as idling would, so that the servers of its artifacts stay up. */
  rest(): void
  /** Gives nothing unless its agent is up with nothing to do, and would remember all of it if it were started again. */
  idleProcess(): IdleProcess | undefined
  /** Starts its agent ahead of a message. A held queue stays held. */
  warmUp(): void
  /** Opens the agent's own program in the session's terminal. Resolves when that has been started, or cannot be. */
  handOver(purpose: Purpose): Promise<Result<void>>
  /** Ends that program. Resolves when its turns are in the log. */
  takeBack(): Promise<void>
}

/** The user's shell, or an agent that has only a terminal interface. Nothing that it prints is stored. */
export interface TerminalSession extends SessionBase {
  kind: 'terminal'
}

/** One of a workstream's commands. It is shown, judged, logged and ended just as an agent's would be. */
export interface CommandSession extends SessionBase, TurnControls {
  kind: 'command'
}

/** A conversation while an import writes its log. Its agent starts only once that has finished. */
export interface ImportSession extends SessionBase {
  kind: 'import'
  /** What the session is again after `finish`. */
  conversation: ConversationSession
  finish(): void
}

export type Session = ConversationSession | TerminalSession | CommandSession | ImportSession

export function conversationOf(session: Session): Result<ConversationSession> {
  if (session.kind === 'conversation') return ok(session)
  if (session.kind === 'import') return ok(session.conversation)
  return fail(`This session is a ${session.kind}, and only a conversation with an agent can do that.`)
}

/** A terminal has no turns. */
export function turnControlsOf(session: Session): TurnControls | undefined {
  if (session.kind === 'terminal') return undefined
  return session.kind === 'import' ? session.conversation : session
}
