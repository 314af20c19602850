import { z } from 'zod'
import type { AccountInfo } from '../accounts/account.ts'
import type { Meter } from '../accounts/limits.ts'
import type { AgentInfo } from '../agent.ts'
import type { CredentialPrompt } from '../forge/pull-request.ts'
import type { Dismissed } from '../inbox/items.ts'
import type { Rule } from '../policy/rules.ts'
import type { ProjectView } from '../project.ts'
import type { Prompt, SessionView } from '../session/session.ts'
import { type HostSettings, hostName, type Settings } from '../settings.ts'
import type { BatchView } from '../workstreams/view.ts'
import type { Overlap } from '../worktrees/overlap.ts'
import type { ImportStatus } from './history.ts'
import { id, label, path, takes } from './operation.ts'

/** The official build of Node that a host without one can be given. */
export interface NodeOffer {
  /** Where it would be downloaded from. */
  source: string
  /** As Node names its builds, such as `linux-x64`. */
  platform: string
}

/** How far setting up a host has come. */
export interface SetUpProgress {
  step: 'download-node' | 'upload-node' | 'upload-host'
  bytes: number
  bytesDone: number
}

export type HostStatus =
  | { state: 'connecting'; progress?: SetUpProgress }
  /** With `isOutdated`, another build runs there, and is replaced once it is idle. */
  | { state: 'connected'; version: string; isOutdated: boolean }
  /** Without `retries`, trying again cannot help until the user has done something. */
  | { state: 'unreachable'; problem: string; retries: boolean; nodeOffer?: NodeOffer }

/** What each host has of its own. */
export interface HostState {
  agents: AgentInfo[]
  accounts: AccountInfo[]
  meters: Meter[]
  settings: Pick<Settings, 'sandbox' | 'agents' | 'builder'>
  projects: ProjectView[]
  rules: Rule[]
  home: string
  problems: string[]
}

/** A message that its host has not taken yet, by the start of its text. */
export interface KeptMessage {
  id: string
  session: string
  text: string
  imageCount: number
  /** The link dropped while it was on its way, so it cannot be taken back. */
  mayHaveArrived: boolean
  /** Why the host would not take it. */
  refusal?: string
}

/** A host on another machine. */
export interface HostView {
  name: string
  settings: HostSettings
  status: HostStatus
  /** As it was when the host was last reached. */
  own?: HostState
  overlaps: Overlap[]
  dismissed: Dismissed
  importStatus: ImportStatus
  /** The open questions of this machine's ssh, and of git over there. */
  prompts: CredentialPrompt[]
  kept: KeptMessage[]
}

export interface HostSnapshot {
  host: string
  sessions: SessionView[]
  batches: BatchView[]
}

export interface FolderListing {
  /** Its real path. */
  folder: string
  /** Missing at the root. */
  parent?: string
  /** The names of the folders in it, without the hidden ones. */
  names: string[]
  /** It has more than these. */
  more: boolean
}

export const hostsOperations = {
  /** `via` is what follows `ssh`, or a whole command, as the user typed it. A name that is in use is refused. */
  addHost: takes({ name: label, kind: z.enum(['ssh', 'command']), via: z.string().max(10_000) }).gives(),
  /** Forgets how to reach it. Nothing on that machine changes. */
  removeHost: takes({ name: hostName }).gives(),
  listFolders: takes({ folder: path }).gives<FolderListing>(),
  /** Clones into a new folder inside `folder`, and gives that. */
  cloneRepository: takes({ folder: path, url: z.string().trim().min(1).max(4096) }).gives<string>(),
}

/** The desktop answers these. */
export const desktopHostsOperations = {
  /** The names in the user's ssh configuration. */
  sshNames: takes({}).gives<string[]>(),
  /** Tries now. With `installNode`, the user has accepted the offer of Node. */
  connectHost: takes({ name: hostName, installNode: z.boolean().optional() }).gives(),
  /** Takes back a message that its host has not got, and gives it whole. */
  withdrawMessage: takes({ session: id, message: id }).gives<Prompt>(),
}

export interface HostsEvents {
  /** All but this machine's. */
  hosts: HostView[]
  /** Takes the place of all that the page has of this host. */
  hostSnapshot: HostSnapshot
}
