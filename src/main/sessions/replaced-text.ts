import { readFile, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Subject } from '#core/policy/request.ts'
import type { FileChange } from '#core/transcript/tools.ts'

/** A larger file is called replaced, without a comparison. */
const MAX_COMPARED_BYTES = 4 * 1024 * 1024

async function compare(change: FileChange, folder: string): Promise<FileChange> {
  const file = resolve(folder, change.path)
  const stats = change.change === 'add' ? await stat(file).catch(() => undefined) : undefined
  if (!stats?.isFile()) return change
  const comparable = stats.size <= MAX_COMPARED_BYTES && typeof change.new_text === 'string'
  const old_text = comparable ? await readFile(file, 'utf8').catch(() => undefined) : undefined
  return old_text === undefined
    ? { ...change, change: 'update' }
    : { ...change, change: 'update', old_text, diff: undefined }
}

/** A driver has no disk, and calls any whole file new. The user must see what it would overwrite. */
export async function withReplacedText(subject: Subject, folder: string): Promise<Subject> {
  if (subject.kind !== 'edit') return subject
  return { ...subject, changes: await Promise.all(subject.changes.map((change) => compare(change, folder))) }
}
