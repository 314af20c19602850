import { readdir, realpath, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { type Descent, mayMatch, type Search } from '#core/shell/searches.ts'
import { isWithin } from '../../system/files/folder.ts'

/** A large project with its dependencies has fewer. Listing this many takes a second or two. */
const MAX_ENTRIES = 300_000

interface Entry {
  name: string
  /** Where it is once links are followed. */
  real: string
  isFolder: boolean
}

/** Whether globs and recursive searches reach only what lies in the folder. False if they reach too much to check. */
export async function searchesStayInside(folder: string, searches: Search[], limit = MAX_ENTRIES): Promise<boolean> {
  if (searches.length === 0) return true
  const root = await entryAt(folder)
  if (!root) return false
  let listed = 0

  async function entriesOf({ real, isFolder }: Entry): Promise<Entry[]> {
    if (!isFolder || listed > limit) return []
    // The command cannot list what we cannot.
    const found = await readdir(real, { withFileTypes: true }).catch(() => [])
    listed += found.length
    const entries: Entry[] = []
    for (const each of found) {
      const own = { name: each.name, real: join(real, each.name), isFolder: each.isDirectory() }
      const entry = each.isSymbolicLink() ? await entryAt(own.real, own.name) : own
      if (entry) entries.push(entry)
    }
    return entries
  }

  /** The entries and everything below them that a descent reads. Each folder is listed once, so a loop of links ends. */
  async function below(starts: Entry[], { depth, only, skipped }: Descent): Promise<Entry[]> {
    const isRead = ({ name, isFolder }: Entry) =>
      isFolder ? !skipped.includes(name) : only.length === 0 || only.some((glob) => mayMatch(glob, name))
    const reached = new Map(starts.map((entry) => [entry.real, { entry, level: 0 }]))
    for (const { entry, level } of reached.values()) {
      if (level >= depth || !isInside(entry)) continue
      for (const inner of (await entriesOf(entry)).filter(isRead))
        if (!reached.has(inner.real)) reached.set(inner.real, { entry: inner, level: level + 1 })
    }
    return [...reached.values()].map(({ entry }) => entry)
  }

  async function matchesOf(start: Entry, pattern: string[]): Promise<Entry[]> {
    let matches = [start]
    for (const [index, glob] of pattern.entries()) {
      if (/^\*{2,}$/.test(glob)) {
        // In zsh this is any number of folders. One that lies outside is not listed, and so ends the search.
        const all = await below(matches, { depth: Number.POSITIVE_INFINITY, only: [], skipped: [] })
        matches = index < pattern.length - 1 ? all.filter(({ isFolder }) => isFolder) : all
        if (!matches.every(isInside)) break
        continue
      }
      const next: Entry[][] = []
      for (const match of matches) next.push((await entriesOf(match)).filter(({ name }) => mayMatch(glob, name)))
      matches = next.flat()
    }
    return matches
  }

  const isInside = ({ real }: Entry) => isWithin(root.real, real)

  for (const { folder: from, pattern, descent } of searches) {
    const start = await entryAt(from)
    const matches = start ? await matchesOf(start, pattern) : []
    const reached = descent ? await below(matches, descent) : matches
    if (listed > limit || !reached.every(isInside)) return false
  }
  return true
}

/** Undefined for what is missing, such as the target of a broken link: there is nothing to read there. */
async function entryAt(path: string, name = ''): Promise<Entry | undefined> {
  try {
    const real = await realpath(path)
    return { name, real, isFolder: (await stat(real)).isDirectory() }
  } catch {
    return undefined
  }
}
