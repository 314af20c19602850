import { readFile, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Subject } from '#core/policy/request.ts'
import type { FileChange } from '#core/transcript/tools.ts'

/** The whole text goes to the window with each view of the session, so a larger file is not compared. */
const MAX_COMPARED_BYTES = 4 * 1024 * 1024
/** As in a unified diff. */
const CONTEXT_LINES = 3

/** `text` is missing for a file that is too large or cannot be read. */
type OnDisk = { text?: string } | undefined

async function readIfFile(file: string): Promise<OnDisk> {
  const stats = await stat(file).catch(() => undefined)
  if (!stats?.isFile()) return undefined
  return stats.size > MAX_COMPARED_BYTES ? {} : { text: await readFile(file, 'utf8').catch(() => undefined) }
}

/** A change to show, and the file's text once it is made. */
interface Compared {
  change: FileChange
  after?: string
}

/** A replacement of one snippet, with the lines around it. One that could be in several places stays as it is. */
function inContext(change: FileChange, onDisk: string): Compared {
  const [snippet, replacement] = [change.old_text ?? '', change.new_text ?? '']
  // Agents write line feeds, and their tools match those against a file's CRLF.
  const text = onDisk.includes(snippet) ? onDisk : onDisk.replaceAll('\r\n', '\n')
  const at = text.indexOf(snippet)
  if (snippet === '' || at < 0 || text.includes(snippet, at + 1)) return { change }

  const [before, rest] = [text.slice(0, at), text.slice(at + snippet.length)]
  const linesAbove = before.split('\n')
  const above = linesAbove.slice(-1 - CONTEXT_LINES)
  const below = rest.split(/(?<=\n)/, snippet.endsWith('\n') ? CONTEXT_LINES : CONTEXT_LINES + 1).join('')
  const around = (middle: string) => above.join('\n') + middle + below
  const first_line = linesAbove.length - above.length + 1
  return {
    change: { ...change, old_text: around(snippet), new_text: around(replacement), first_line },
    after: before + replacement + rest,
  }
}

function compare(change: FileChange, { text }: NonNullable<OnDisk>): Compared {
  const { old_text, new_text, diff, everywhere } = change
  if (change.change === 'delete') return { change: diff || old_text ? change : { ...change, old_text: text } }
  if (text === undefined || typeof new_text !== 'string') return { change: { ...change, change: 'update' } }

  const whole = (after: string): Compared => ({
    change: {
      ...change,
      change: 'update',
      old_text: text,
      new_text: after,
      diff: undefined,
      everywhere: false,
      first_line: 1,
    },
    after,
  })
  if (everywhere) return old_text && text.includes(old_text) ? whole(text.split(old_text).join(new_text)) : { change }
  if (change.change === 'add') return whole(new_text)
  return diff ? { change } : inContext(change, text)
}

/**
 * A driver has no disk: it calls any whole file new, cannot count occurrences, and knows of an edit only its snippet.
 * The user must see what is lost, and where.
 */
export async function withReplacedText(subject: Subject, folder: string): Promise<Subject> {
  if (subject.kind !== 'edit') return subject
  /** A second edit of a file is made in what the first has left. */
  const edited = new Map<string, OnDisk>()
  const changes: FileChange[] = []
  for (const asked of subject.changes) {
    const file = resolve(folder, asked.path)
    const found = edited.get(file) ?? (await readIfFile(file))
    const { change, after }: Compared = found ? compare(asked, found) : { change: asked }
    edited.set(file, { text: after })
    changes.push(change)
  }
  return { ...subject, changes }
}
