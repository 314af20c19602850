import { createHash } from 'node:crypto'
import { access, constants, readFile, stat } from 'node:fs/promises'
import { isAbsolute, join, relative, sep } from 'node:path'
import type { ViewedFile } from '#core/contract/files.ts'
import { MAX_VIEWED_FILE_BYTES } from '#core/contract/limits.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { SessionRecord } from '#core/session/session.ts'
import { isMissing, placeInside } from '../../../system/files/folder.ts'
import { decodeLeniently, decodeText, encodeLike, writeAtomically } from '../../../system/files/text-file.ts'
import { withLineEndsOf, withLineFeeds } from './line-ends.ts'

const WRITE_BITS = 0o222

/** Paths are from `folder`, and may lead anywhere in `workspace`. */
export type FileScope = Pick<SessionRecord, 'folder' | 'workspace'>

/** A file as it is on the disk. */
interface Stored extends ViewedFile {
  /** Its real path. */
  file: string
  bytes: Buffer
}

const versionOf = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex')

/** The real path that a path leads to once its links are followed, if that is in the workspace. */
async function realPathIn({ folder, workspace }: FileScope, path: string): Promise<string | undefined> {
  const inside = await placeInside(workspace, isAbsolute(path) ? path : folder + sep + path)
  return inside === undefined ? undefined : join(workspace, inside)
}

/** The path, from the folder, of the ordinary file of the workspace that a path leads to. */
export async function locateFile(scope: FileScope, path: string): Promise<string | undefined> {
  const file = await realPathIn(scope, path)
  if (file === undefined) return undefined
  const stats = await stat(file).catch(() => undefined)
  return stats?.isFile() ? relative(scope.folder, file).replaceAll(sep, '/') : undefined
}

async function whyReadOnly(file: string, mode: number, bytes: Buffer): Promise<string | undefined> {
  const decoded = decodeText(bytes)
  if (!decoded.ok) return `It cannot be edited here: ${decoded.error}.`
  // A save replaces the file, which its own permissions would not prevent.
  const isWritable = await access(file, constants.W_OK).then(
    () => (mode & WRITE_BITS) !== 0,
    () => false,
  )
  return isWritable ? undefined : 'The file is read-only.'
}

async function readStored(scope: FileScope, path: string): Promise<Result<Stored>> {
  const file = await realPathIn(scope, path)
  if (file === undefined) return fail(`${path} leads outside this session’s workspace.`)
  try {
    const stats = await stat(file)
    if (!stats.isFile()) return fail(`${path} is not an ordinary file.`)
    if (stats.size > MAX_VIEWED_FILE_BYTES) return fail(`${path} is larger than ${MAX_VIEWED_FILE_BYTES / 2 ** 20} MB.`)
    const bytes = await readFile(file)
    const text = decodeLeniently(bytes)
    if (text.includes('\0')) return fail(`${path} is not a text file.`)
    return ok({ file, bytes, text, version: versionOf(bytes), readOnly: await whyReadOnly(file, stats.mode, bytes) })
  } catch (error) {
    if (isMissing(error)) return fail(`There is no file ${path}.`, 'not-found')
    return fail(`${path} cannot be read: ${messageOf(error)}`)
  }
}

export async function readViewedFile(scope: FileScope, path: string): Promise<Result<ViewedFile>> {
  const stored = await readStored(scope, path)
  if (!stored.ok) return stored
  const { text, version, readOnly } = stored.value
  return ok({ text: withLineFeeds(text), version, readOnly })
}

/** Saves an edit of `version`, in the file's own encoding, line ends and mode. Gives the new version. */
export async function saveViewedFile(
  scope: FileScope,
  path: string,
  text: string,
  version: string,
): Promise<Result<string>> {
  const conflict = fail(`${path} has changed since you began to edit it, so it was not saved.`, 'conflict')
  const stored = await readStored(scope, path)
  if (!stored.ok) return stored
  const { file, bytes, text: original, readOnly } = stored.value
  if (stored.value.version !== version) return conflict
  if (readOnly) return fail(readOnly)

  const edited = encodeLike(bytes, withLineEndsOf(original, text))
  let isUnchanged = true
  // An agent can write while the new text goes to the disk, so the file is read once more just before it is replaced.
  async function checkUnchanged(): Promise<void> {
    isUnchanged = bytes.equals(await readFile(file))
    if (!isUnchanged) throw new Error('The file has changed.')
  }
  try {
    await writeAtomically(file, edited, undefined, checkUnchanged)
    return ok(versionOf(edited))
  } catch (error) {
    return isUnchanged ? fail(`${path} could not be saved: ${messageOf(error)}`) : conflict
  }
}
