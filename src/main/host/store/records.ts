import { type BatchTable, createBatchTable } from './batch-table.ts'
import { type BookmarkTable, createBookmarkTable } from './bookmark-table.ts'
import { type CheckpointTable, createCheckpointTable } from './checkpoint-table.ts'
import { createFindingTable, type FindingTable } from './finding-table.ts'
import { createForkTable, type ForkTable } from './fork-table.ts'
import { createMeterTable, type MeterTable } from './meter-table.ts'
import { createModelTable, type ModelTable } from './model-table.ts'
import { createPlanTable, type PlanTable } from './plan-table.ts'
import { createPortBlockTable, type PortBlockTable } from './port-block-table.ts'
import { createProjectTable, type ProjectTable } from './project-table.ts'
import { createPromptIdTable, type PromptIdTable } from './prompt-id-table.ts'
import { createPullRequestTable, type PullRequestTable } from './pull-request-table.ts'
import { createRuleTable, type RuleTable } from './rule-table.ts'
import { createSeenTable, type SeenTable } from './seen-table.ts'
import { createServerTable, type ServerTable } from './server-table.ts'
import { createSessionTable, type SessionTable } from './session-table.ts'
import { createSlashCommandTable, type SlashCommandTable } from './slash-command-table.ts'
import { createSpendingTable, type SpendingTable } from './spending-table.ts'
import type { Statements } from './statements.ts'
import { createUpgradeTable, type UpgradeTable } from './upgrade-table.ts'
import { createViewedFileTable, type ViewedFileTable } from './viewed-file-table.ts'
import type { RecordWrite } from './writes.ts'

/** What `store.read` can ask of the records. */
export interface RecordReads {
  projects: ProjectTable['projects']
  workspaces: ProjectTable['workspaces']
  portBlocks: PortBlockTable['list']
  pullRequests: PullRequestTable['all']
  rules: RuleTable['list']
  sessions: SessionTable['list']
  draft: SessionTable['draft']
  alias: SessionTable['alias']
  holderOf: SessionTable['holderOf']
  lastViewed: SeenTable['lastViewed']
  dismissedFailures: SeenTable['dismissedFailures']
  recentPromptIds: PromptIdTable['recent']
  bookmarks: BookmarkTable['bySession']
  forkHistory: ForkTable['history']
  ledger: CheckpointTable['ledger']
  checkpointGitFolders: CheckpointTable['gitFolders']
  viewedFiles: ViewedFileTable['list']
  findings: FindingTable['list']
  models: ModelTable['byAgent']
  defaultModels: ModelTable['defaults']
  slashCommands: SlashCommandTable['list']
  servers: ServerTable['list']
  meters: MeterTable['list']
  spending: SpendingTable['list']
  batches: BatchTable['list']
  cleanedBatchOf: BatchTable['cleanedBatchOf']
  planAnswers: PlanTable['answers']
  planOrder: PlanTable['order']
  isUpgradeDue: UpgradeTable['isDue']
}

/** All that is stored apart from the logs and what is made from them. */
export interface Records {
  reads: RecordReads
  apply(write: RecordWrite): void
  deleteSession(session: string): void
  takeUnreadable: UpgradeTable['takeUnreadable']
}

/** These may still be on their way when their session is deleted, and are then dropped without a warning. */
const DROPPED_WITH_SESSION = new Set<RecordWrite['op']>([
  'viewed',
  'dismiss-failure',
  'prompt-id',
  'bookmark',
  'fork',
  'viewed-file',
  'finding',
])

export function createRecords(sql: Statements): Records {
  const projects = createProjectTable(sql)
  const portBlocks = createPortBlockTable(sql)
  const pullRequests = createPullRequestTable(sql)
  const rules = createRuleTable(sql)
  const sessions = createSessionTable(sql)
  const seen = createSeenTable(sql)
  const promptIds = createPromptIdTable(sql)
  const bookmarks = createBookmarkTable(sql)
  const forks = createForkTable(sql)
  const checkpoints = createCheckpointTable(sql)
  const viewedFiles = createViewedFileTable(sql)
  const findings = createFindingTable(sql)
  const models = createModelTable(sql)
  const slashCommands = createSlashCommandTable(sql)
  const servers = createServerTable(sql)
  const meters = createMeterTable(sql)
  const spending = createSpendingTable(sql)
  const batches = createBatchTable(sql)
  const plans = createPlanTable(sql)
  const upgrades = createUpgradeTable(sql)

  function apply(write: RecordWrite): void {
    if (DROPPED_WITH_SESSION.has(write.op) && 'session' in write && !sessions.has(write.session)) return
    switch (write.op) {
      case 'project':
        projects.saveProject(write.project)
        break
      case 'workspace':
        projects.saveWorkspace(write.workspace)
        break
      case 'port-block':
        portBlocks.save(write.block)
        break
      case 'pull-request':
        pullRequests.save(write.holder, write.request)
        break
      case 'rule':
        rules.add(write.project, write.rule)
        break
      case 'delete-rule':
        rules.remove(write.id)
        break
      case 'session':
        sessions.save(write.record)
        break
      case 'queue':
        sessions.saveQueue(write.session, write.queue)
        break
      case 'draft':
        sessions.saveDraft(write.session, write.text, write.part)
        break
      case 'alias':
        sessions.saveAlias(write.alias)
        break
      case 'viewed':
        seen.markViewed(write.session, write.at)
        break
      case 'dismiss-failure':
        seen.dismissFailure(write.session, write.at)
        break
      case 'prompt-id':
        promptIds.add(write.session, write.id)
        break
      case 'bookmark':
        bookmarks.save(write.session, write.bookmark)
        break
      case 'delete-bookmark':
        bookmarks.remove(write.session)
        break
      case 'fork':
        forks.apply(write.session, write.change)
        break
      case 'ledger':
        checkpoints.saveState(write.session, write.state)
        break
      case 'checkpoint':
        checkpoints.add(write.session, write.checkpoint)
        break
      case 'delete-ledger':
        checkpoints.remove(write.session)
        break
      case 'viewed-file':
        viewedFiles.set(write.session, write.mark, write.viewed)
        break
      case 'finding':
        findings.add(write.session, write.finding)
        break
      case 'delete-finding':
        findings.remove(write.session, write.id)
        break
      case 'models':
        models.replace(write.agent, write.models)
        break
      case 'default-model':
        models.saveDefault(write.agent, write.model)
        break
      case 'slash-commands':
        slashCommands.replace(write.agent, write.folder, write.commands)
        break
      case 'servers':
        servers.replace(write.session, write.servers)
        break
      case 'meter':
        meters.save(write.meter)
        break
      case 'delete-meters':
        meters.remove(write.agent, write.account)
        break
      case 'spending':
        spending.add(write.spender, write.spends)
        break
      case 'recount':
        spending.forgetDeleted(write.agent, write.nativeId)
        break
      case 'batch':
        batches.save(write.change)
        break
      case 'batch-cleaned':
        batches.markCleaned(write.id)
        break
      case 'plan-answers':
        plans.saveAnswers(write.plan)
        break
      case 'plan-order':
        plans.saveOrder(write.specsFolder, write.specs)
        break
      case 'upgrade-done':
        upgrades.markDone(write.task)
        break
      default:
        write satisfies never
    }
  }

  return {
    apply,
    takeUnreadable: upgrades.takeUnreadable,

    deleteSession(session) {
      sessions.remove(session)
      batches.prune()
    },

    reads: {
      projects: projects.projects,
      workspaces: projects.workspaces,
      portBlocks: portBlocks.list,
      pullRequests: pullRequests.all,
      rules: rules.list,
      sessions: sessions.list,
      draft: sessions.draft,
      alias: sessions.alias,
      holderOf: sessions.holderOf,
      lastViewed: seen.lastViewed,
      dismissedFailures: seen.dismissedFailures,
      recentPromptIds: promptIds.recent,
      bookmarks: bookmarks.bySession,
      forkHistory: forks.history,
      ledger: checkpoints.ledger,
      checkpointGitFolders: checkpoints.gitFolders,
      viewedFiles: viewedFiles.list,
      findings: findings.list,
      models: models.byAgent,
      defaultModels: models.defaults,
      slashCommands: slashCommands.list,
      servers: servers.list,
      meters: meters.list,
      spending: spending.list,
      batches: batches.list,
      cleanedBatchOf: batches.cleanedBatchOf,
      planAnswers: plans.answers,
      planOrder: plans.order,
      isUpgradeDue: upgrades.isDue,
    },
  }
}
