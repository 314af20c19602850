import { zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import type { Anchor, Page, RawLine } from '#core/contract/contract.ts'
import { consoleLine, type LogLine, type StoredLine } from '#core/log.ts'
import { head } from '#core/text.ts'
import { BLOCK_BYTES, decodeLines, encodeLines } from './log-codec.ts'
import type { Statements } from './statements.ts'

/** A few screens of the Raw view. */
const PAGE_LINES = 200
/** A page shows the start of each line; the rest loads on request. */
const PREVIEW_CHARS = 2000

export interface Run {
  session: string
  format: string
  /** The agent type that had the session then. A reader of an older file has none. */
  agent?: string
  /** The position of its first line, and of the line after its last. A run without an end is still open. */
  first: number
  end: number | null
  /** The parser that made its stored items, once they are complete. */
  parser: string | null
}

interface Appended {
  /** The position of the first new line. */
  first: number
  /** The size of the uncompressed tail now. */
  tailBytes: number
}

interface Block {
  first: number
  count: number
  compressed: number
  data: Uint8Array
}

const linesOf = ({ first, compressed, data }: Block) => decodeLines(compressed ? zstdDecompressSync(data) : data, first)

function sealed(first: number, count: number, data: Uint8Array): Block {
  return { first, count, compressed: 1, data: zstdCompressSync(data) }
}

function pageAt(anchor: Anchor<number>, total: number): { from: number; to: number } {
  const startingAt = (from: number) => ({ from, to: Math.min(total, from + PAGE_LINES) })
  const endingAt = (to: number) => ({ from: Math.max(0, to - PAGE_LINES), to: Math.min(total, to) })
  if (anchor === 'start') return startingAt(0)
  if (anchor === 'end') return endingAt(total)
  return 'before' in anchor ? endingAt(anchor.before) : startingAt(anchor.after + 1)
}

/** The append-only log: compressed blocks, then a tail of one row for each append. */
export interface LogTable {
  /** How many lines a session's log has. */
  length(session: string): number
  lineAt(session: string, position: number): StoredLine | undefined
  /** The lines from `from` up to `to`, a block at a time. No query stays open in between, so writes may interleave. */
  read(session: string, from: number, to: number): Generator<StoredLine[]>
  page(session: string, anchor: Anchor<number>): Page<RawLine>
  /** `tailBytes` is the size of the tail so far. */
  append(session: string, lines: readonly LogLine[], tailBytes: number): Appended
  /** Adds a block that `packLines` has made. */
  appendPacked(session: string, count: number, data: Uint8Array): Appended
  /** Compresses the tail into one block. */
  seal(session: string): void
  /** Takes back the last line, which must be the exit record of a run that is to go on. */
  unclose(session: string): void
  /** Gives a session the first lines of another's log, as closed runs whose items are yet to be made. */
  copy(from: string, to: string, lines: number): void
  runs(session: string): Run[]
  openRuns(): Run[]
  /** The agent type that has the session now. */
  agentOf(session: string): string | undefined
  saveRun(run: Run): void
}

export function createLogTable(sql: Statements): LogTable {
  function length(session: string): number {
    const query = 'SELECT first + count AS end FROM log WHERE session = ? ORDER BY first DESC LIMIT 1'
    return sql.get<{ end: number }>(query, session)?.end ?? 0
  }

  function insert(session: string, { first, count, compressed, data }: Block): void {
    sql.run('INSERT INTO log VALUES (?, ?, ?, ?, ?)', session, first, count, compressed, data)
  }

  /** Compresses the tail, and these new lines after it, into one block. */
  function seal(session: string, added?: Block): void {
    const blocks = added ? [added] : []
    // The newest compressed block only marks where the tail starts, and is not worth reading.
    const query =
      'SELECT first, count, compressed, iif(compressed, NULL, data) AS data FROM log WHERE session = ? ORDER BY first DESC'
    for (const block of sql.each<Block>(query, session)) {
      if (block.compressed) break
      blocks.push(block)
    }
    const oldest = blocks.reverse()[0]
    if (!oldest) return
    const count = blocks.reduce((sum, block) => sum + block.count, 0)
    const data = blocks.length === 1 ? oldest.data : Buffer.concat(blocks.map((block) => block.data))
    sql.run('DELETE FROM log WHERE session = ? AND first >= ?', session, oldest.first)
    insert(session, sealed(oldest.first, count, data))
  }

  function* read(session: string, from: number, to: number): Generator<StoredLine[]> {
    for (let next = from; next < to; ) {
      const query = 'SELECT * FROM log WHERE session = ? AND first <= ? ORDER BY first DESC LIMIT 1'
      const block = sql.get<Block>(query, session, next)
      if (!block || block.first + block.count <= next) return
      yield linesOf(block).slice(next - block.first, to - block.first)
      next = block.first + block.count
    }
  }

  function previewOf({ position, stream, ts, text, replayed }: StoredLine): RawLine {
    const fullSize = text.length > PREVIEW_CHARS ? text.length : undefined
    return { position, stream, ts, text: head(text, PREVIEW_CHARS), replayed, fullSize }
  }

  function lineAt(session: string, position: number): StoredLine | undefined {
    const [lines] = read(session, position, position + 1)
    return lines?.[0]
  }

  const runs = (session: string) => sql.all<Run>('SELECT * FROM runs WHERE session = ? ORDER BY first', session)

  function saveRun({ session, first, end, format, parser, agent = '' }: Run): void {
    sql.put('runs', { session, first, end, format, parser, agent })
  }

  function copy(from: string, to: string, lines: number): void {
    const wholeBlocks = `INSERT INTO log SELECT ?, first, count, compressed, data FROM log
                         WHERE session = ? AND first + count <= ?`
    sql.run(wholeBlocks, to, from, lines)
    const first = length(to)
    const rest: LogLine[] = [...read(from, first, lines)].flat()
    for (const run of runs(from).filter((each) => each.first < lines)) {
      const isCut = run.end === null || run.end > lines
      if (isCut) rest.push(consoleLine({ type: 'exit', reason: 'idle' }, Date.now()))
      saveRun({ ...run, session: to, end: isCut ? lines + 1 : run.end, parser: null })
    }
    seal(to, rest.length > 0 ? { first, count: rest.length, compressed: 0, data: encodeLines(rest) } : undefined)
  }

  return {
    length,
    runs,
    saveRun,
    copy,
    lineAt,
    seal,
    read,

    append(session: string, lines: readonly LogLine[], tailBytes: number): Appended {
      const first = length(session)
      const added = { first, count: lines.length, compressed: 0, data: encodeLines(lines) }
      const size = tailBytes + added.data.length
      if (size < BLOCK_BYTES) insert(session, added)
      else seal(session, added)
      return { first, tailBytes: size < BLOCK_BYTES ? size : 0 }
    },

    appendPacked(session: string, count: number, data: Uint8Array): Appended {
      const first = length(session)
      seal(session)
      insert(session, { first, count, compressed: 1, data })
      return { first, tailBytes: 0 }
    },

    unclose(session: string): void {
      const block = sql.get<Block>('SELECT * FROM log WHERE session = ? ORDER BY first DESC LIMIT 1', session)
      if (!block) return
      const kept = linesOf(block).slice(0, -1)
      sql.run('DELETE FROM log WHERE session = ? AND first = ?', session, block.first)
      if (kept.length > 0) insert(session, sealed(block.first, kept.length, encodeLines(kept)))
    },

    page(session: string, anchor: Anchor<number>): Page<RawLine> {
      const total = length(session)
      const { from, to } = pageAt(anchor, total)
      const rows: RawLine[] = []
      for (const lines of read(session, from, to)) rows.push(...lines.map(previewOf))
      return { rows, hasOlder: from > 0, hasNewer: to < total }
    },

    agentOf: (session) => sql.get<{ agent: string }>('SELECT agent FROM sessions WHERE id = ?', session)?.agent,
    openRuns: () => sql.all<Run>('SELECT * FROM runs WHERE end IS NULL'),
  }
}
