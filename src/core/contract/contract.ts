import { z } from 'zod'
import type { AddonInfo } from '../addons/addon.ts'
import type { AgentInfo } from '../agent.ts'
import type { CommandId } from '../commands.ts'
import { MAX_LINE_BYTES, type Stream } from '../log.ts'
import { MODES } from '../policy/request.ts'
import type { Rule } from '../policy/rules.ts'
import type { Result } from '../result.ts'
import type { Prompt, SessionView } from '../session/session.ts'
import { agentSettings, agentType, type Settings, THEMES } from '../settings.ts'
import type { Item, ItemPatch } from '../transcript/item.ts'
import type { Todo } from '../transcript/tools.ts'
import { addonOperations } from './addons.ts'
import { type ArtifactEvents, artifactOperations } from './artifacts.ts'
import { builderOperations } from './builder.ts'
import { changesOperations } from './changes.ts'
import { composerOperations, images } from './composer.ts'
import { handoffOperations } from './handoff.ts'
import { type HistoryEvents, historyOperations } from './history.ts'
import { inboxOperations } from './inbox.ts'
import { MAX_IDLE_MINUTES } from './limits.ts'
import { id, itemId, type Operation, path, takes } from './operation.ts'
import { parserOperations } from './parsers.ts'
import { searchOperations } from './search.ts'
import { type TerminalUpdate, terminalOperations } from './terminal.ts'
import { type WorkstreamEvents, workstreamOperations } from './workstreams.ts'
import { type WorktreeEvents, worktreeOperations } from './worktrees.ts'

/** Everything that the window needs apart from the sessions. */
export interface AppState {
  agents: AgentInfo[]
  settings: Settings
  settingsFile: string
  rules: Rule[]
  addons: AddonInfo[]
  addonsFolder: string
  /** Addons are switched off for this run of the app. */
  safeMode: boolean
  home: string
  /** Trouble that is no one session's: a broken settings file, a full disk, a login shell that hangs. */
  problems: string[]
}

export interface Snapshot {
  app: AppState
  sessions: SessionView[]
  selected: string | null
}

export type Boot =
  /** `refusal` says why the request that the app was started with could not be met. */
  | ({ state: 'ready'; refusal?: string } & Snapshot)
  /** As the last quit left it, to be drawn until the next `boot` answers. Other calls wait for that. */
  | ({ state: 'remembered' } & Snapshot)
  /** Another process owns the data folder for now. */
  | { state: 'waiting'; message: string }

export interface Page<Row> {
  rows: Row[]
  hasOlder: boolean
  hasNewer: boolean
}

export interface RawLine {
  position: number
  stream: Stream
  ts: number
  text: string
  replayed?: boolean
  /** Set when `text` is only the start of the line. */
  fullSize?: number
}

/** News of the watched session's log. With `patches` null, too much has changed to list: load the page again. */
export interface TranscriptUpdate {
  session: string
  patches: ItemPatch[] | null
}

const position = z.int().nonnegative()
const label = z.string().max(1000)
const message = z.string().max(MAX_LINE_BYTES)

/** Which page: the newest, the oldest, or the one next to a row. */
function anchor<Id extends z.ZodType>(row: Id) {
  return z.union([z.enum(['start', 'end']), z.strictObject({ before: row }), z.strictObject({ after: row })])
}
export type Anchor<Id> = 'start' | 'end' | { before: Id } | { after: Id }

export const userReply = z.discriminatedUnion('verdict', [
  z.strictObject({
    verdict: z.literal('allow'),
    answers: z.record(z.string(), message).optional(),
    /** Remember the rule that the request offers. */
    always: z.boolean().optional(),
    /** With `always`: for each rule of the offer, the position of the choice to keep. The narrowest is at 0. */
    widen: z.array(z.int().nonnegative()).optional(),
    /** The mode to go on in, when a plan is approved. */
    mode: z.enum(MODES).optional(),
  }),
  z.strictObject({ verdict: z.literal('deny'), instruction: message.optional() }),
])
export type UserReply = z.infer<typeof userReply>

/** All that the page can ask of main. Main validates each call against this; the preload bridge is built from it. */
export const operations = {
  boot: takes({}).gives<Boot>(),
  pickFolder: takes({}).gives<string | null>(),
  openLink: takes({ url: z.string().max(8192) }).gives(),
  checkAgents: takes({ again: z.boolean() }).gives(),
  setTheme: takes({ theme: z.enum(THEMES) }).gives(),
  setSafeMode: takes({ on: z.boolean() }).gives(),
  removeRule: takes({ rule: id }).gives(),
  setEditor: takes({ command: label }).gives(),
  setScreenReader: takes({ on: z.boolean() }).gives(),
  setIdleMinutes: takes({ minutes: z.number().positive().max(MAX_IDLE_MINUTES) }).gives(),
  /** With no field set, the agent's entry is removed. */
  configureAgent: takes({ agent: agentType, settings: agentSettings }).gives(),

  /** The files through which a folder that has had no session yet could make an agent start programs. */
  untrustedFiles: takes({ folder: path, agents: z.array(z.string()) }).gives<string[]>(),
  trustFolder: takes({ folder: path, agents: z.array(z.string()) }).gives<void>(),
  createSession: takes({ agent: id, folder: path }).gives<SessionView>(),
  renameSession: takes({ session: id, title: label }).gives(),
  archiveSession: takes({ session: id, archived: z.boolean() }).gives(),
  deleteSession: takes({ session: id }).gives(),
  restoreFolder: takes({ session: id }).gives(),
  setMode: takes({ session: id, mode: z.enum(MODES) }).gives(),
  setModel: takes({ session: id, model: label.nullable() }).gives(),

  sendPrompt: takes({ session: id, text: message, images: images.optional() }).gives(),
  /** Takes a message out of the queue, and gives it whole. */
  unqueuePrompt: takes({ session: id, prompt: id }).gives<Prompt>(),
  releaseQueue: takes({ session: id }).gives(),
  stop: takes({ session: id }).gives(),
  retry: takes({ session: id }).gives(),
  answer: takes({ session: id, approval: id, reply: userReply }).gives(),
  loadDraft: takes({ session: id }).gives<string>(),
  saveDraft: takes({ session: id, text: message }).gives(),
  /** The few paths in the session's folder that match best. */
  findFiles: takes({ session: id, query: label }).gives<string[]>(),

  /** Names the session on screen. Its news comes one message at a time, each after `nextUpdates`. */
  watch: takes({ session: id.nullable() }).gives(),
  nextUpdates: takes({}).gives(),
  itemPage: takes({ session: id, parent: itemId.nullable(), anchor: anchor(itemId) }).gives<Page<Item>>(),
  wholeItem: takes({ session: id, item: itemId }).gives<Item>(),
  plan: takes({ session: id }).gives<Todo[]>(),
  /** Shows a file that the transcript names in the user's editor. */
  openFile: takes({ session: id, path, line: z.int().positive().optional() }).gives(),
  rawPage: takes({ session: id, anchor: anchor(position) }).gives<Page<RawLine>>(),
  wholeLine: takes({ session: id, position }).gives<string>(),

  ...terminalOperations,
  ...addonOperations,
  ...parserOperations,
  ...inboxOperations,
  ...handoffOperations,
  ...changesOperations,
  ...composerOperations,
  ...searchOperations,
  ...historyOperations,
  ...worktreeOperations,
  ...workstreamOperations,
  ...builderOperations,
  ...artifactOperations,
}

export type OperationName = keyof typeof operations
export type InputOf<Name extends OperationName> = z.output<(typeof operations)[Name]['input']>
export type ReplyOf<Name extends OperationName> =
  (typeof operations)[Name] extends Operation<unknown, infer Reply> ? Reply : never

/** What main tells the page. */
export interface Events extends ArtifactEvents, WorkstreamEvents, WorktreeEvents, HistoryEvents {
  app: AppState
  session: SessionView
  sessionRemoved: string
  /** Show this session, or the start screen. */
  show: string | null
  /** Chosen from a native menu. */
  command: CommandId
  transcript: TranscriptUpdate
  terminal: { view: string; update: TerminalUpdate }
}

export type Api = { [Name in OperationName]: (input: InputOf<Name>) => Promise<Result<ReplyOf<Name>>> }

/** `window.signalbox`. */
export interface Bridge extends Api {
  /** Gives the function that ends the subscription. */
  on<Name extends keyof Events>(event: Name, listener: (payload: Events[Name]) => void): () => void
}
