import { z } from 'zod'
import type { Finding } from '../../changes/opinion.ts'
import type { Places } from '../../project.ts'
import { todo } from '../../transcript/tools.ts'
import type { Landing, Losses } from '../../workstreams/view.ts'
import type { AttemptProgress } from '../attempts.ts'
import type { BuilderStatus } from '../builder.ts'
import type { Activity, HostOperation, ReplyOf, Rest, Snapshot } from '../contract.ts'
import type { FolderListing } from '../hosts.ts'
import { chunk, commits, MAX_PARCEL_BYTES, type TaskOutline } from '../moves.ts'
import { id, itemId, label } from '../operation.ts'
import { usageRowSchema } from './accounts.ts'
import { appStateSchema, projectSchema } from './app.ts'
import { changedTexts, changes, feedback, foundOnForge, proposal, push } from './changes.ts'
import { attached } from './events.ts'
import { excerpt, historySchemas, importStatus } from './history.ts'
import { diffSize, fields, flag, list, maybe, name, number, type Qualify, sample, text, texts } from './parts.ts'
import { evidence, grant } from './rules.ts'
import { pullRequest, sessionSchema } from './sessions.ts'
import { item, pageOf, prompt, rawLine } from './transcript.ts'
import { cleanupReport, workstreamSchemas } from './workstreams.ts'

type Nothing = ReplyOf<'stop'>

/** The operations that give a value. */
type Giving = { [Name in HostOperation]: [ReplyOf<Name>] extends [Nothing] ? never : Name }[HostOperation]

export type ReplySchemas = { [Name in Giving]: z.ZodType<ReplyOf<Name>> }

/** Addons are code for the window, so no other machine's answer about them is taken. */
const refused = z.never()

/** For each operation that gives a value, what a host on another machine may answer. */
export function replySchemas(qualify: Qualify): ReplySchemas {
  const reference = id.transform(qualify)
  const place = name.transform(qualify)
  const session = sessionSchema(qualify)
  const project = projectSchema(qualify)
  const appState = appStateSchema(qualify)
  const { batch, inspection, plan, overlaps } = workstreamSchemas(qualify)
  const { found, importReport, decisionPage, dismissed, databaseUsage } = historySchemas(qualify)

  return {
    appState,
    snapshot: fields<Snapshot>({ app: appState, sessions: list(session), lastViewed: reference.nullable() }),
    listSessions: list(session),
    activity: fields<Activity>({
      sessions: number,
      terminals: number,
      batches: number,
      subcommands: number,
      apps: number,
    }),
    attachDesktop: flag,
    hasDesktop: flag,
    findAgent: name,
    sandboxProblem: text.nullable(),
    waitForRest: fields<Rest>({
      session,
      outcome: z.enum(['completed', 'stopped', 'failed']),
      answer: text,
      error: maybe.text,
    }),

    addonFile: refused,
    inspectAddon: refused,
    installAddon: refused,
    examplesFolder: refused,
    // Only `signalbox/client` asks for these, and only of its own machine.
    describeAgent: refused,
    openRun: refused,
    advanceRun: refused,

    signInToAccount: reference,
    draftBrief: text,
    continueWith: session,
    listUsage: list(usageRowSchema(qualify)),

    untrustedFiles: texts,
    createSession: session,
    createWorktreeSession: session,
    forkSession: session,
    deleteSession: cleanupReport.optional(),
    unqueuePrompt: z.object(prompt),
    loadDraft: text,
    loadAttached: attached,
    earlierPrompt: z.object({ id: itemId, text, images: texts }).nullable(),
    listCommands: list(z.object({ name: text, description: maybe.text })),

    itemPage: pageOf(item),
    wholeItem: item,
    plan: list(todo),
    rawPage: pageOf(rawLine),
    wholeLine: text,

    openTerminal: reference,
    startRun: reference.nullable(),
    commandsAtStake: texts,
    workbenchFile: z.object({ text: text.nullable(), replaced: text.nullish() }),
    draftText: text,

    dismissedFailures: dismissed,
    dismissFailure: dismissed,
    decisionPage,

    changes,
    changeMark: name,
    currentBranch: name.nullable(),
    changedTexts,
    previewRestore: z.object({ paths: maybe.texts, remark: maybe.text, conversation: flag }),
    proposeCommit: text,

    listFiles: z.object({ paths: z.array(text), more: flag }),
    findFiles: texts,
    locateFiles: list(text.nullable()),
    readFile: z.object({ text, version: name, readOnly: maybe.text }).nullable(),
    saveFile: name,
    uploadFile: name,

    findPlaces: fields<Places>({
      folder: place,
      project,
      current: maybe.name,
      branches: list(z.object({ name, checkedOutIn: place.optional() })),
    }),
    updateProject: project,
    suggestRules: list(z.object({ folder: place, grant, evidence })),
    weighRule: evidence,
    loadCommands: z.object({ setup: text, copy: texts, run: text, verify: text }),
    listFolders: fields<FolderListing>({ folder: place, parent: place.optional(), names: list(name), more: flag }),
    cloneRepository: place,

    outlineTask: fields<TaskOutline>({ agent: id, name: label, landmarks: commits }),
    findRepositories: list(place),
    checkDestination: commits,
    packTask: z.object({ bytes: z.int().min(0).max(MAX_PARCEL_BYTES) }),
    readParcel: chunk,
    unpackTask: session,
    leaveTask: name.nullable(),

    proposePullRequest: proposal,
    pushBranch: push,
    openPullRequest: pullRequest,
    describeFailedChecks: text,
    readFeedback: feedback,
    findOnForge: foundOnForge,

    search: found,
    unindexedItems: number,
    matchExcerpt: excerpt.nullable(),
    databaseUsage,
    folderUsage: z.object({ folder: name, entries: list(z.object({ name, bytes: number })) }),
    findHistory: list(z.object({ agent: name, account: maybe.name, home: name, files: number, bytes: number })),
    importStatus,
    importHistory: importReport,

    startAttempts: list(session),
    attemptProgress: fields<AttemptProgress>({ answer: text, doing: maybe.text }),
    keepAttempt: texts,
    discardAttempts: texts,
    listFindings: list(fields<Finding>({ id, agent: name, path: text, line: maybe.number, code: maybe.text, text })),

    listOverlaps: overlaps,
    inspectSpecs: inspection,
    makeDemoRepository: place,
    startDemo: list(session),
    latestPlan: plan,
    planSpecs: plan,
    acceptPlan: texts,
    listBatches: list(batch),
    startBatch: batch,
    previewMerge: fields<Landing>({ commits: sample, uncommitted: sample, conflicts: sample, diff: diffSize }),
    previewDiscard: fields<Losses>({ commits: sample, files: sample, others: texts, keepsBranch: flag, digest: name }),
    discardWork: cleanupReport,
    cleanUpBatch: cleanupReport,
    cleanUpSpecs: cleanupReport,

    builderStatus: fields<BuilderStatus>({ address: maybe.name, keyVariable: maybe.name, keySaved: flag }),
    listBuilderModels: texts,
  }
}
