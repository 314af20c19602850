import { readdir, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Finding } from '#core/contract/history.ts'
import { messageOf } from '#core/result.ts'
import { isMissing } from '../../../system/files/folder.ts'
import { SUBAGENTS_FOLDER } from './claude.ts'
import { OLDER_CHAT } from './gemini.ts'
import { conversationsIn } from './opencode.ts'
import { openDatabase, openStorage } from './opencode-stores.ts'
import { conversationIn, EVENTS_FOLDER, isEventFile } from './openhands.ts'
import type { Candidate } from './source.ts'

/** Deep enough for `sessions/YEAR/MONTH/DAY` under an agent's own folder, without searching a whole disk. */
const MAX_DEPTH = 4
/** Subagents are read with their conversation. */
const PASSED_OVER = new Set(['.git', 'node_modules', SUBAGENTS_FOLDER])
const JSON_LINES = /\.(?:jsonl|ndjson)(?:\.zst)?$/i
const OPENCODE_DATABASE = /^opencode.*\.db$/i
const OPENCODE_STORAGE = ['session', 'message', 'part']

/** One of the paths that the user gave, and what is in it. */
export interface GivenPath {
  path: string
  candidates: (Candidate | Finding)[]
}

function unreadable(path: string, error: unknown): Finding {
  const message = isMissing(error) ? 'There is no such file or folder.' : `It cannot be read (${messageOf(error)}).`
  return { path, message }
}

async function listFolder(folder: string): Promise<{ files: string[]; folders: string[] }> {
  const files: string[] = []
  const folders: string[] = []
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const target = entry.isSymbolicLink() ? await stat(join(folder, entry.name)).catch(() => undefined) : entry
    if (target?.isDirectory()) folders.push(entry.name)
    // A broken link counts as a file, so that it is reported when it is read.
    else if (!target || target.isFile()) files.push(entry.name)
  }
  return { files, folders }
}

/** A file that the user names is tried as a database whatever comes before its extension. */
async function candidatesInFile(path: string): Promise<(Candidate | Finding)[]> {
  if (!/\.db$/i.test(path)) return [{ path, files: [path] }]
  return conversationsIn(path, () => openDatabase(path)).catch((error) => [unreadable(path, error)])
}

const mayBeHistory = (name: string) => [JSON_LINES, OLDER_CHAT, OPENCODE_DATABASE].some((kind) => kind.test(name))

async function* walk(folder: string, depth: number, signal: AbortSignal): AsyncGenerator<Candidate | Finding> {
  if (signal.aborted) return
  try {
    const { files, folders } = await listFolder(folder)
    const eventFiles = files.filter(isEventFile)
    if (eventFiles.length > 0) return yield await conversationIn(folder, eventFiles)
    if (OPENCODE_STORAGE.every((name) => folders.includes(name)))
      return yield* await conversationsIn(folder, () => openStorage(folder, signal))
    for (const name of files.filter(mayBeHistory).sort()) yield* await candidatesInFile(join(folder, name))
    for (const name of folders.filter((inner) => !PASSED_OVER.has(inner)).sort()) {
      // A conversation's events folder is part of it, and so is no deeper.
      const inner = name === EVENTS_FOLDER && basename(folder) !== EVENTS_FOLDER ? depth : depth + 1
      if (inner <= MAX_DEPTH) yield* walk(join(folder, name), inner, signal)
    }
  } catch (error) {
    yield unreadable(folder, error)
  }
}

async function candidatesAt(path: string, signal: AbortSignal): Promise<GivenPath> {
  try {
    const stats = await stat(path)
    if (stats.isDirectory()) return { path, candidates: await Array.fromAsync(walk(path, 0, signal)) }
    if (stats.isFile()) return { path, candidates: await candidatesInFile(path) }
    return { path, candidates: [{ path, message: 'This is a pipe or a device. Save it to a file, and import that.' }] }
  } catch (error) {
    return { path, candidates: [unreadable(path, error)] }
  }
}

/** The paths must be absolute. */
export async function* findCandidates(paths: string[], signal: AbortSignal): AsyncGenerator<GivenPath> {
  const unique = [...new Set(paths)]
  // A shell turns `events/*` into a path for each event, and they are still one conversation.
  for (const [folder, files] of Map.groupBy(unique.filter(isEventFile), (file) => dirname(file))) {
    const names = files.map((file) => basename(file))
    yield { path: folder, candidates: [await conversationIn(folder, names)] }
  }
  for (const path of unique.filter((each) => !isEventFile(each))) yield await candidatesAt(path, signal)
}

/** In bytes. Event files are taken to be as large as the first, which spares a look at thousands. */
async function sizeOf({ files: [first = ''], files, bytes }: Candidate): Promise<number> {
  return bytes ?? ((await stat(first).catch(() => undefined))?.size ?? 0) * files.length
}

export function sizesOf(candidates: (Candidate | Finding)[]): Promise<number[]> {
  return Promise.all(candidates.filter((each) => 'files' in each).map(sizeOf))
}
