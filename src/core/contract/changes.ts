import { z } from 'zod'
import { type Changes, SCOPES, type Texts } from '../changes/changes.ts'
import { REWIND_PARTS } from '../changes/rewind.ts'
import { MAX_COMMIT_MESSAGE_CHARS } from './limits.ts'
import { id, itemId, takes } from './operation.ts'

const scope = z.enum(SCOPES)
const checkpoint = z.uuid()
/** The prompt or notice that has the checkpoint. */
const item = itemId.optional()

const restoration = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('revert'), scope, path: z.string(), renamedFrom: z.string().optional() }),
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

export interface RestorePreview {
  /** The files that would be written or deleted. Missing if the files are no part of it, or cannot be. */
  paths?: string[]
  /** Why they cannot be. */
  remark?: string
  /** Whether the conversation can be put back. */
  conversation: boolean
}

export const changesOperations = {
  changes: takes({ session: id, scope }).gives<Changes>(),
  /** `null` outside a repository. */
  currentBranch: takes({ session: id }).gives<string | null>(),
  changedTexts: takes({ session: id, scope, path: z.string() }).gives<Texts>(),
  previewRestore: takes({ session: id, restoration }).gives<RestorePreview>(),
  restoreFiles: takes({ session: id, restoration }).gives(),
  commitFiles: takes({
    session: id,
    paths: z.array(z.string()),
    message: z.string().max(MAX_COMMIT_MESSAGE_CHARS),
  }).gives(),
}
