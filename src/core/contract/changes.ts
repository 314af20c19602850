import { z } from 'zod'
import { type Changes, type FileTexts, SCOPES } from '../changes/changes.ts'
import { REWIND_PARTS } from '../changes/rewind.ts'
import type { Result } from '../result.ts'
import { MAX_COMMIT_MESSAGE_CHARS, MAX_TEXTS_AT_ONCE } from './limits.ts'
import { id, itemId, takes } from './operation.ts'

const scope = z.enum(SCOPES)
const checkpoint = z.uuid()
/** The prompt or notice that has the checkpoint. */
const item = itemId.optional()

const contents = z
  .string()
  .regex(/^[0-9a-f]{40,64}$/)
  .nullable()
const sides = { before: contents, after: contents }
const lineRange = z.strictObject({ start: z.int().nonnegative(), count: z.int().nonnegative() })

const restoration = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('revert'),
    scope,
    path: z.string(),
    renamedFrom: z.string().optional(),
    /** The change that the user saw. If the file has another by now, the revert is refused. */
    seen: z.strictObject(sides).optional(),
  }),
  z.strictObject({
    kind: z.literal('revert-hunk'),
    scope,
    path: z.string(),
    renamedFrom: z.string().optional(),
    seen: z.strictObject(sides),
    hunk: z.strictObject({ old: lineRange, new: lineRange }),
  }),
  z.strictObject({
    kind: z.literal('rewind'),
    checkpoint,
    item,
    prompt: z.string().max(200),
    parts: z.enum(REWIND_PARTS).optional(),
  }),
  z.strictObject({ kind: z.literal('undo'), checkpoint, item }),
])

/**
 * A way of going back. A rewind is of the files, unless `parts` says otherwise.
 * A path only ever selects among the files that git lists as changed.
 */
export type Restoration = z.infer<typeof restoration>

/** Of one file, or of a part of it. */
export type Revert = Extract<Restoration, { path: string }>

export interface RestorePreview {
  /** The files that would be written or deleted. Missing if the files are no part of it, or cannot be. */
  paths?: string[]
  /** Why they cannot be. */
  remark?: string
  /** Whether the conversation can be put back. */
  conversation: boolean
}

export const changesOperations = {
  /** Without a scope: the branch in a worktree that Signalbox merges, and else the session. */
  changes: takes({ session: id, scope: scope.optional() }).gives<Changes>(),
  /** Stays the same only while nothing changes in the session's workspace. Asking costs far less than asking git. */
  changeMark: takes({ session: id }).gives<string>(),
  /** `null` outside a repository. */
  currentBranch: takes({ session: id }).gives<string | null>(),
  /** Both sides of some files, as the scope was last listed. */
  changedTexts: takes({ session: id, scope, paths: z.array(z.string()).max(MAX_TEXTS_AT_ONCE) }).gives<
    Result<FileTexts>[]
  >(),
  markViewed: takes({ session: id, file: z.strictObject({ path: z.string(), ...sides }), viewed: z.boolean() }).gives(),
  previewRestore: takes({ session: id, restoration }).gives<RestorePreview>(),
  restoreFiles: takes({ session: id, restoration }).gives(),
  /** A message for a commit of these files. */
  proposeCommit: takes({ session: id, paths: z.array(z.string()) }).gives<string>(),
  commitFiles: takes({
    session: id,
    paths: z.array(z.string()),
    message: z.string().max(MAX_COMMIT_MESSAGE_CHARS),
    /**
     * The files that the user chose to leave out. In a worktree, no merge takes them until they are committed.
     * Without any `paths`, only that is noted.
     */
    unticked: z.array(z.string()).optional(),
  }).gives(),
}
