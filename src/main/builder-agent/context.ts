import { lstat, readFile } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { placeInside } from '../system/files/folder.ts'
import { decodeText } from '../system/files/text-file.ts'
import { isAsWritten, type LastAnswer, mayBeEdited } from './own-edits.ts'
import { listProject } from './project-files.ts'
import { holdsSecret, isSecretPath } from './secrets.ts'

/** More than any context holds. Only these are looked at on disk. */
const MAX_CANDIDATES = 2000
/** The list of paths leaves the rest of the room to contents. */
const LIST_SHARE = 0.2
/** What the user has edited comes straight after the files that their message names. */
const EDITED_RANK = 0.75
/** Local servers take any word as a key, and such a word is no secret. */
const MIN_KEY_CHARS = 16

// biome-ignore lint/suspicious/noControlCharactersInRegex: no text has these, so they mark a binary file
const CONTROL_BYTE = /[\x01-\x07]/
const OVERVIEW = /^(AGENTS\.md|README[.\w]*|package\.json|pyproject\.toml|Cargo\.toml|go\.mod|index\.html)$/i
const GENERATED = /([.-]lock(\.json|\.yaml)?|go\.sum|\.min\.(js|css)|\.map|\.svg|\.log)$/i

export interface ContextRequest {
  folder: string
  /** In characters. */
  room: number
  /** Texts that may name files, the most important first. */
  mentions: string[]
  /** The server's key. A file that holds it is a secret. */
  key?: string
  lastAnswer?: LastAnswer
  signal: AbortSignal
}

/** The project as the model sees it. */
export interface Project {
  /** Whole files while there is room, and the names of the others. */
  text: string
  /** The files whose content is in the text. */
  shown: ReadonlySet<string>
  /** All that were found, shown or not. */
  listed: ReadonlySet<string>
  /** Those that are not as the model's last answer has left them. */
  edited: string[]
  readAt: number
}

/** Lower comes first: files that are named, then those that describe the project. Generated ones must be named. */
function ranking(mentions: string[]): (path: string) => number {
  const words = mentions.map((text) => new Set(text.match(/[\p{L}\p{N}_.-]+/gu)?.map((w) => w.replace(/\.+$/, ''))))
  return (path) => {
    const name = posix.basename(path)
    const lastWord = name.split(/[^\p{L}\p{N}_.-]+/u).findLast(Boolean) ?? name
    // The set spares a search of each text for each file.
    const named = mentions.findIndex((text, at) => words[at]?.has(lastWord) && text.includes(name))
    if (named !== -1) return named + (mentions[named]?.includes(path) ? 0 : 0.5)
    return GENERATED.test(path) ? Infinity : mentions.length + (OVERVIEW.test(path) ? 0 : 1)
  }
}

async function readText({ folder, key }: ContextRequest, path: string): Promise<string | undefined> {
  // Git goes on listing the files of a folder that has become a link.
  if ((await placeInside(folder, `./${path}`)) !== path) return undefined
  const bytes = await readFile(join(folder, path)).catch(() => undefined)
  const decoded = bytes && decodeText(bytes)
  if (!decoded?.ok || CONTROL_BYTE.test(decoded.value)) return undefined
  const text = decoded.value
  const holdsKey = key && key.length >= MIN_KEY_CHARS && text.includes(key)
  return holdsSecret(text) || holdsKey ? undefined : text
}

function listOf(paths: string[], more: number, room: number): string {
  let left = room
  const shown = paths.filter((path) => {
    left -= path.length + 1
    return left >= 0
  })
  const unnamed = more + paths.length - shown.length
  const lines = unnamed > 0 ? [...shown, `(and ${unnamed} more)`] : shown
  return lines.length > 0 ? `<without_content>\n${lines.join('\n')}\n</without_content>\n` : ''
}

export async function describeProject(request: ContextRequest): Promise<Project> {
  const { folder, room, mentions, lastAnswer, signal } = request
  const { paths, readable } = await listProject(folder, signal)
  const readAt = Date.now()
  const rankOf = ranking(mentions)
  const ranked = paths
    .map((path) => ({ path, rank: rankOf(path), depth: path.split('/').length }))
    .sort((a, b) => a.rank - b.rank || a.depth - b.depth)
  const candidates = await Promise.all(
    ranked.slice(0, MAX_CANDIDATES).map(async (file) => {
      const stats = await lstat(join(folder, file.path)).catch(() => undefined)
      return stats ? [{ ...file, stats }] : []
    }),
  )
  const edited: string[] = []
  for (const file of candidates.flat()) {
    const { path, rank, stats } = file
    const isCandidate = rank < Infinity && stats.isFile() && stats.size < room && !isSecretPath(path)
    if (!readable || !isCandidate || !mayBeEdited(lastAnswer, path, stats.mtimeMs)) continue
    const text = await readText(request, path)
    if (text === undefined || isAsWritten(lastAnswer, path, text)) continue
    edited.push(path)
    file.rank = Math.min(rank, EDITED_RANK)
  }
  const files = candidates.flat().sort((a, b) => a.rank - b.rank || b.stats.mtimeMs - a.stats.mtimeMs)

  let left = room * (1 - LIST_SHARE)
  let contents = ''
  const others: string[] = []
  const shown = new Set<string>()
  for (const { path, rank, stats } of files) {
    const opening = `<file path=${JSON.stringify(path)}>\n`
    const closing = '</file>\n'
    const fits = opening.length + stats.size + closing.length < left
    const wanted = readable && fits && rank < Infinity && stats.isFile() && !isSecretPath(path)
    const text = wanted ? await readText(request, path) : undefined
    if (text === undefined) others.push(path)
    else {
      const entry = `${opening}${text}${text.endsWith('\n') ? '' : '\n'}${closing}`
      contents += entry
      shown.add(path)
      left -= entry.length
    }
  }
  const list = listOf(others, Math.max(0, paths.length - MAX_CANDIDATES), room - contents.length)
  const text = `<project>\n${contents + list || 'The folder is empty.\n'}</project>`
  return { text, shown, listed: new Set(paths), edited, readAt }
}
