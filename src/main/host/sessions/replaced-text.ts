import { readFile, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Subject } from '#core/policy/request.ts'
import type { FileChange } from '#core/transcript/tools.ts'

/** The whole text goes to the window with each view of the session, so a larger file is not compared. */
const MAX_COMPARED_BYTES = 4 * 1024 * 1024

async function compare(change: FileChange, folder: string): Promise<FileChange> {
  const { old_text, new_text, everywhere } = change
  const file = resolve(folder, change.path)
  const deletesUnseen = change.change === 'delete' && !change.diff && !old_text
  const stats =
    change.change === 'add' || everywhere || deletesUnseen ? await stat(file).catch(() => undefined) : undefined
  if (!stats?.isFile()) return change
  const text = stats.size <= MAX_COMPARED_BYTES ? await readFile(file, 'utf8').catch(() => undefined) : undefined
  if (deletesUnseen) return { ...change, old_text: text }
  if (text === undefined || typeof new_text !== 'string') return { ...change, change: 'update' }
  if (!everywhere) return { ...change, change: 'update', old_text: text, diff: undefined }
  if (!old_text || !text.includes(old_text)) return change
  return { ...change, old_text: text, new_text: text.split(old_text).join(new_text), everywhere: false }
}

/** A driver has no disk: it calls any whole file new, and cannot count occurrences. The user must see what is lost. */
export async function withReplacedText(subject: Subject, folder: string): Promise<Subject> {
  if (subject.kind !== 'edit') return subject
  return { ...subject, changes: await Promise.all(subject.changes.map((change) => compare(change, folder))) }
}
