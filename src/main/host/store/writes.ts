import type { Meter } from '#core/accounts/limits.ts'
import type { ViewedMark } from '#core/changes/changes.ts'
import type { Finding } from '#core/changes/opinion.ts'
import type { PullRequest } from '#core/forge/pull-request.ts'
import type { ConsoleRecord, LogLine } from '#core/log.ts'
import type { AddonParser } from '#core/parsers/sandboxed.ts'
import type { Rule } from '#core/policy/rules.ts'
import type { ProjectView, Workspace } from '#core/project.ts'
import type { AgentCommand } from '#core/session/live.ts'
import type { ModelChoice, Prompt, SessionRecord } from '#core/session/session.ts'
import type { PlanView } from '#core/workstreams/plan.ts'
import type { BatchChange } from './batch-table.ts'
import type { Bookmark } from './bookmark-table.ts'
import type { CheckpointEntry, LedgerState } from './checkpoint-table.ts'
import type { ForkChange } from './fork-table.ts'
import type { PortBlock } from './port-block-table.ts'
import type { StoredServer } from './server-table.ts'
import type { Alias, DraftPart } from './session-table.ts'
import type { Spend, Spender } from './spending-table.ts'
import type { UpgradeTask } from './upgrade-table.ts'

/** Changes a session's log, and so its transcript. */
type LogWrite =
  /** Without `agent`, the run is that of the session's present one. */
  | { op: 'begin-run'; session: string; format: string; agent?: string }
  | { op: 'resume-run'; session: string; format: string }
  /**
   * `packed` is the same lines from `packLines`. The decisions in lines that a move has carried are their own host's.
   * What an addon's parser makes of the lines is reported under the name `reportTo`.
   */
  | { op: 'append'; session: string; lines: LogLine[]; packed?: Uint8Array; isCarried?: boolean; reportTo?: string }
  | { op: 'end-run'; session: string; exit: ConsoleRecord & { type: 'exit' }; ts: number; reportTo?: string }
  /** The addons' parsers that are in use from now on. */
  | { op: 'parsers'; parsers: AddonParser[] }
  /** Gives a session that has no log the first `lines` of another's. */
  | { op: 'copy-log'; session: string; from: string; lines: number }
  | { op: 'delete'; session: string }

/** Changes any other table. */
export type RecordWrite =
  | { op: 'project'; project: ProjectView }
  | { op: 'workspace'; workspace: Workspace }
  | { op: 'port-block'; block: PortBlock }
  | { op: 'pull-request'; holder: string; request: PullRequest | undefined }
  | { op: 'rule'; project: string; rule: Rule }
  | { op: 'delete-rule'; id: string }
  | { op: 'session'; record: Omit<SessionRecord, 'queue'> }
  | { op: 'queue'; session: string; queue: Prompt[] }
  | { op: 'draft'; session: string; text: string; part?: DraftPart }
  | { op: 'alias'; alias: Alias }
  | { op: 'viewed'; session: string; at: number }
  /** `at` is the session's `updatedAt` when it failed. */
  | { op: 'dismiss-failure'; session: string; at: number }
  | { op: 'prompt-id'; session: string; id: string }
  | { op: 'bookmark'; session: string; bookmark: Bookmark }
  | { op: 'delete-bookmark'; session: string }
  | { op: 'fork'; session: string; change: ForkChange }
  | { op: 'ledger'; session: string; state: LedgerState }
  | { op: 'checkpoint'; session: string; checkpoint: CheckpointEntry }
  | { op: 'delete-ledger'; session: string }
  | { op: 'viewed-file'; session: string; mark: ViewedMark; viewed: boolean }
  | { op: 'finding'; session: string; finding: Finding }
  | { op: 'delete-finding'; session: string; id: string }
  | { op: 'models'; agent: string; models: ModelChoice[] }
  | { op: 'default-model'; agent: string; model: string }
  | { op: 'slash-commands'; agent: string; folder: string; commands: AgentCommand[] }
  | { op: 'servers'; session: string; servers: StoredServer[] }
  | { op: 'meter'; meter: Meter }
  | { op: 'delete-meters'; agent: string; account: string }
  | { op: 'spending'; spender: Spender; spends: Spend[] }
  | { op: 'recount'; agent: string; nativeId: string }
  | { op: 'batch'; change: BatchChange }
  | { op: 'batch-cleaned'; id: string }
  | { op: 'plan-answers'; plan: PlanView }
  | { op: 'plan-order'; specsFolder: string; specs: string[] }
  | { op: 'upgrade-done'; task: UpgradeTask }

export type Write = LogWrite | RecordWrite
