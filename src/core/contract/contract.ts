import { z } from 'zod'
import type { AccountInfo } from '../accounts/account.ts'
import type { Meter } from '../accounts/limits.ts'
import type { AddonInfo } from '../addons/addon.ts'
import type { AgentInfo } from '../agent.ts'
import type { CommandId } from '../commands.ts'
import { MAX_LINE_BYTES, type Stream } from '../log.ts'
import { MODES } from '../policy/request.ts'
import type { Rule } from '../policy/rules.ts'
import type { ProjectView } from '../project.ts'
import type { Reply } from '../result.ts'
import { SANDBOX_CHOICES } from '../sandbox/choice.ts'
import type { Prompt, SessionView } from '../session/session.ts'
import { agentSettings, agentType, FILE_PLACES, type Settings, THEMES } from '../settings.ts'
import type { Item, ItemPatch } from '../transcript/item.ts'
import type { Todo } from '../transcript/tools.ts'
import type { CleanupReport } from '../workstreams/view.ts'
import { accountOperations } from './accounts.ts'
import { addonOperations } from './addons.ts'
import { type ArtifactEvents, artifactOperations } from './artifacts.ts'
import { attemptOperations } from './attempts.ts'
import { builderOperations } from './builder.ts'
import { changesOperations } from './changes.ts'
import { composerOperations, type DraftChange } from './composer.ts'
import { type DockEvents, dockOperations } from './dock.ts'
import { fileOperations } from './files.ts'
import { handoffOperations } from './handoff.ts'
import { documentFormat, type HistoryEvents, historyOperations } from './history.ts'
import { desktopHostsOperations, type HostsEvents, type HostView, hostsOperations } from './hosts.ts'
import { inboxOperations } from './inbox.ts'
import { MAX_IDLE_MINUTES, MAX_WATCHED_SESSIONS } from './limits.ts'
import { desktopMoveOperations, type MoveEvents, moveOperations } from './moves.ts'
import { id, images, itemId, label, newSession, type Operation, path, takes } from './operation.ts'
import { opinionOperations } from './opinions.ts'
import { type PreviewKey, previewOperations } from './preview.ts'
import { projectOperations } from './projects.ts'
import { type PullRequestEvents, pullRequestOperations } from './pull-requests.ts'
import { ruleOperations } from './rules.ts'
import { runOperations } from './runs.ts'
import { searchOperations } from './search.ts'
import { type TerminalUpdate, terminalOperations } from './terminal.ts'
import { type WorkstreamEvents, workstreamOperations } from './workstreams.ts'
import { type WorktreeEvents, worktreeOperations } from './worktrees.ts'

/** Everything that the window needs apart from the sessions. */
export interface AppState {
  agents: AgentInfo[]
  accounts: AccountInfo[]
  meters: Meter[]
  settings: Settings
  settingsFile: string
  /** Those that are listed, or about which the user has decided something, oldest first. */
  projects: ProjectView[]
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
  /** The session that a client began to watch most recently, if it is still there. */
  lastViewed: string | null
}

/** What keeps a host alive. */
export interface Activity {
  /** Sessions that closing the host would interrupt. */
  sessions: number
  /** Terminals of docks in which a command runs. */
  terminals: number
  /** Batches that are running. */
  batches: number
  /** Subcommands that are connected. */
  subcommands: number
  /** The connections of apps and their windows, from this machine or another. */
  apps: number
}

/** How a session came to rest. */
export interface Rest {
  session: SessionView
  outcome: 'completed' | 'stopped' | 'failed'
  /** The agent's last message since the last prompt. Empty if there is none. */
  answer: string
  /** Why it failed. */
  error?: string
}

/** What a client can subscribe to. Transcripts, terminals, docks and workbenches are asked for one by one. */
export const TOPICS = ['app', 'sessions', 'drafts', 'workstreams', 'imports', 'credentials'] as const
export type Topic = (typeof TOPICS)[number]

export type Boot =
  /**
   * `refusal` says why the request that the app was started with could not be met. The sessions come as JSON, because
   * the bridge takes far longer to copy thousands of objects, and its copies are slow to read ever after.
   */
  | { state: 'ready'; app: AppState; sessionsJson: string; hosts: HostView[]; show: string | null; refusal?: string }
  /** Another process has the data folder, and takes no clients. */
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

/** What has changed in a watched session's items. With `patches` null, too much has changed to list: load the page again. */
export interface TranscriptUpdate {
  session: string
  patches: ItemPatch[] | null
}

const position = z.int().nonnegative()
const message = z.string().max(MAX_LINE_BYTES)

/** Which page: the newest, the oldest, or the one next to a row. */
function anchor<Id extends z.ZodType>(row: Id) {
  return z.union([z.enum(['start', 'end']), z.strictObject({ before: row }), z.strictObject({ after: row })])
}
export type Anchor<Id> = 'start' | 'end' | { before: Id } | { after: Id }

const userReply = z.discriminatedUnion('verdict', [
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

const showRequest = takes({ session: id.optional(), safeMode: z.boolean().optional() }).gives()
export type ShowRequest = z.output<typeof showRequest.input>

/** What needs this machine's screen. The desktop answers these itself. */
const desktopOperations = {
  /** Connects the window to the host, and subscribes it to every topic. */
  boot: takes({}).gives<Boot>(),
  /** Opens another window, on this session or on the start screen. */
  newWindow: takes({ session: id.nullable() }).gives(),
  pickFolder: takes({}).gives<string | null>(),
  openLink: takes({ url: z.string().max(8192) }).gives(),
  /** Shows a file that the transcript names in the user's editor. */
  openFile: takes({ session: id, path, line: z.int().positive().optional() }).gives(),
  /** Asks the user where to save it. Gives the file, once it is written. */
  exportSession: takes({ session: id, format: documentFormat }).gives<string | null>(),
  ...previewOperations,
  ...desktopHostsOperations,
  ...desktopMoveOperations,
}

/** The host's operations that the page has no use for, and so cannot reach. */
const clientOperations = {
  /** Replaces the connection's topics. */
  subscribe: takes({ topics: z.array(z.enum(TOPICS)) }).gives(),
  appState: takes({}).gives<AppState>(),
  snapshot: takes({}).gives<Snapshot>(),
  /** All, or those whose id starts so in any case, or those that are at work or may need the user. */
  listSessions: takes({ startingWith: z.string().optional(), onlyActive: z.boolean().optional() }).gives<
    SessionView[]
  >(),
  activity: takes({}).gives<Activity>(),
  /** Makes this client the one that shows windows and opens the keychain. Gives `false` if another is. */
  attachDesktop: takes({}).gives<boolean>(),
  hasDesktop: takes({}).gives<boolean>(),
  /** Has the desktop bring up a window. */
  showWindow: showRequest,
  /** A file that an addon puts on the page's origin. */
  addonFile: takes({ path, version: label.optional() }).gives<{ body: string; type: string } | null>(),
  /** Ends this client's part. If a detached host is then idle, the answer comes once it has closed. */
  leave: takes({}).gives(),
  /** Has a detached host end all its work and close. */
  shutDown: takes({}).gives(),

  /** The agent type that a user's word stands for. */
  findAgent: takes({ agent: label }).gives<string>(),
  /** Answers when the session has nothing more to do. */
  waitForRest: takes({ session: id }).gives<Rest>(),
  /** Denies a request because nobody can be asked. */
  refuse: takes({ session: id, approval: id }).gives(),
  /** Answers when everything that is stored can be found through the index. */
  finishIndexing: takes({}).gives(),
  /** Cleans up the batches of a specs folder, or with none, all that are finished in the repository. */
  cleanUpSpecs: takes({ folder: path, specs: path.optional() }).gives<CleanupReport>(),
  ...moveOperations,
  ...runOperations,
}

/** The host's operations that the page may call too. */
const sharedOperations = {
  checkAgents: takes({ again: z.boolean() }).gives(),
  setTheme: takes({ theme: z.enum(THEMES) }).gives(),
  setSafeMode: takes({ on: z.boolean() }).gives(),
  /** Why no process can be confined on this host, or `null` if one can. */
  sandboxProblem: takes({}).gives<string | null>(),
  setSandbox: takes({ choice: z.enum(SANDBOX_CHOICES) }).gives(),
  setEditor: takes({ command: label }).gives(),
  setOpenFilesIn: takes({ place: z.enum(FILE_PLACES) }).gives(),
  setScreenReader: takes({ on: z.boolean() }).gives(),
  setIdleMinutes: takes({ minutes: z.number().positive().max(MAX_IDLE_MINUTES) }).gives(),
  /** With no field set, the agent's entry is removed. */
  configureAgent: takes({ agent: agentType, settings: agentSettings }).gives(),

  /** The files through which a folder that has had no session yet could make an agent start programs. */
  untrustedFiles: takes({ folder: path, agents: z.array(z.string()) }).gives<string[]>(),
  trustFolder: takes({ folder: path, agents: z.array(z.string()) }).gives<void>(),
  createSession: takes(newSession).gives<SessionView>(),
  renameSession: takes({ session: id, title: label }).gives(),
  archiveSession: takes({ session: id, archived: z.boolean() }).gives(),
  /** What is left out stays as it is. */
  markSession: takes({ session: id, pinned: z.boolean().optional(), unread: z.boolean().optional() }).gives(),
  /** The user has seen the session's changes as they are now. */
  markReviewed: takes({ session: id }).gives(),
  /** Starts a new session from the end of a turn. */
  forkSession: takes({ session: id, turn: itemId }).gives<SessionView>(),
  /** A worktree that only this session used goes too, unless it holds work that is not merged. */
  /** Gives what became of its worktree, if that was to go with it. */
  deleteSession: takes({ session: id }).gives<CleanupReport | undefined>(),
  restoreFolder: takes({ session: id }).gives(),
  setMode: takes({ session: id, mode: z.enum(MODES) }).gives(),
  setModel: takes({ session: id, model: label.nullable() }).gives(),

  /** `id` is the client's own. A prompt whose id the session has had is not taken again. */
  sendPrompt: takes({ id, session: id, text: message, images: images.optional() }).gives(),
  /** Takes a message out of the queue, and gives it whole. */
  unqueuePrompt: takes({ session: id, prompt: id }).gives<Prompt>(),
  releaseQueue: takes({ session: id }).gives(),
  stop: takes({ session: id }).gives(),
  retry: takes({ session: id }).gives(),
  /** `id` is the client's own. Sent again, the answer succeeds and does nothing. */
  answer: takes({ id, session: id, approval: id, reply: userReply }).gives(),
  loadDraft: takes({ session: id }).gives<string>(),
  saveDraft: takes({ session: id, text: message }).gives(),

  /** Names the sessions whose transcripts this connection follows. After each update, more wait for `nextUpdates`. */
  watch: takes({ sessions: z.array(id).max(MAX_WATCHED_SESSIONS) }).gives(),
  nextUpdates: takes({}).gives(),
  itemPage: takes({ session: id, parent: itemId.nullable(), anchor: anchor(itemId) }).gives<Page<Item>>(),
  wholeItem: takes({ session: id, item: itemId }).gives<Item>(),
  plan: takes({ session: id }).gives<Todo[]>(),
  rawPage: takes({ session: id, anchor: anchor(position) }).gives<Page<RawLine>>(),
  wholeLine: takes({ session: id, position }).gives<string>(),

  ...terminalOperations,
  ...dockOperations,
  ...accountOperations,
  ...addonOperations,
  ...inboxOperations,
  ...handoffOperations,
  ...changesOperations,
  ...fileOperations,
  ...composerOperations,
  ...projectOperations,
  ...ruleOperations,
  ...pullRequestOperations,
  ...searchOperations,
  ...historyOperations,
  ...worktreeOperations,
  ...attemptOperations,
  ...opinionOperations,
  ...workstreamOperations,
  ...builderOperations,
  ...artifactOperations,
  ...hostsOperations,
}

/** All that a host answers, to any client. Each call is validated against this. */
export const hostOperations = { ...sharedOperations, ...clientOperations }

/** All that the page can ask. The preload bridge is built from this. */
export const pageOperations = { ...sharedOperations, ...desktopOperations }

type Operations = typeof hostOperations & typeof pageOperations

type OperationName = keyof Operations
export type HostOperation = keyof typeof hostOperations
export type PageOperation = keyof typeof pageOperations
export type DesktopOperation = keyof typeof desktopOperations
export type InputOf<Name extends OperationName> = z.output<Operations[Name]['input']>
export type ReplyOf<Name extends OperationName> =
  Operations[Name] extends Operation<unknown, infer Value> ? Value : never

/** What a host tells its clients. */
export interface HostEvents
  extends ArtifactEvents,
    DockEvents,
    WorkstreamEvents,
    WorktreeEvents,
    HistoryEvents,
    PullRequestEvents {
  app: AppState
  session: SessionView
  sessionRemoved: string
  draft: DraftChange
  transcript: TranscriptUpdate
  terminal: { view: string; update: TerminalUpdate }
  /** For the desktop alone. */
  windowWanted: ShowRequest
}

/** What the page hears: its connection's events, and the desktop's own. */
export interface PageEvents extends Omit<HostEvents, 'windowWanted'>, HostsEvents, MoveEvents {
  /** Show this session, or the start screen. */
  show: string | null
  /** Chosen from a native menu. */
  command: CommandId
  previewKey: PreviewKey
}

/** The system's keychain, which the desktop lends to its host. Each call rejects if it is locked or missing. */
export interface Keychain {
  /** Gives base64. */
  encrypt(text: string): Promise<string>
  decrypt(sealed: string): Promise<string>
}

/** A call goes to the host of its session or folder. One that has neither can name a host, and is else for this machine. */
interface Addressed {
  host?: string
}

/** Zod types an empty object so that it can have no key at all. */
type PageInput<Name extends PageOperation> = string extends keyof InputOf<Name> ? unknown : InputOf<Name>

type PageCalls = { [Name in PageOperation]: (input: PageInput<Name> & Addressed) => Promise<Reply<ReplyOf<Name>>> }

/** `window.signalbox`. */
export interface Bridge extends PageCalls {
  /** Gives the function that ends the subscription. */
  on<Name extends keyof PageEvents>(event: Name, listener: (payload: PageEvents[Name]) => void): () => void
}
