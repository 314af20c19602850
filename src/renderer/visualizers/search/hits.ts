/** No path is longer, so no more of a line is searched for the end of one. */
const PATH_CHARS = 1024
/** `:LINE:` before a match, `-LINE-` before a line around one. */
const NUMBERED = /^([:-])(\d+)\1/

export interface Hit {
  line?: number
  text: string
  /** Only printed for being near a match. */
  isContext: boolean
}

export interface FileHits {
  path: string
  hits: Hit[]
  /** How many lines match, if the agent says. */
  matches?: number
}

function fileOf(line: string, files: ReadonlyMap<string, FileHits>): FileHits | undefined {
  // The longest first: `a-1-b.ts` is not line 1 of `a`.
  const ends = [...line.slice(0, PATH_CHARS).matchAll(/[:-]/g)].map(({ index }) => index)
  return ends.map((end) => files.get(line.slice(0, end))).findLast(Boolean)
}

/** Sorts grep's output under the files that it names. `rest` is what belongs to none, where others do. */
export function groupHits(paths: readonly string[], output: string): { files: FileHits[]; rest: string } {
  const files = new Map(paths.map((path): [string, FileHits] => [path, { path, hits: [] }]))
  // Asked about one file, grep does not name it.
  const [only] = files.size === 1 ? files.values() : []
  const rest: string[] = []
  for (const line of output.split(/\r?\n/)) {
    if (line === '' || line === '--' || files.has(line)) continue
    const named = fileOf(line, files)
    const file = named ?? only
    const after = named ? line.slice(named.path.length) : `${/^\d+([:-])/.exec(line)?.[1] ?? ''}${line}`
    const [lead, mark, number] = NUMBERED.exec(after) ?? []
    if (file && lead) {
      file.hits.push({ line: Number(number), text: after.slice(lead.length), isContext: mark === '-' })
      if (mark === ':') file.matches = (file.matches ?? 0) + 1
    } else if (named && /^:\d+$/.test(after)) named.matches = Number(after.slice(1))
    else if (named) named.hits.push({ text: after.slice(1), isContext: after.startsWith('-') })
    else rest.push(line)
  }
  const all = [...files.values()]
  // Around a bare list of files there is only talk: how many there are, and where they were sought.
  return { files: all, rest: all.some(({ hits }) => hits.length > 0) ? rest.join('\n') : '' }
}
