import { setImmediate as nextTask } from 'node:timers/promises'
import { z } from 'zod'
import { formatOf } from '#adapters/registry.ts'
import { MAX_PARCEL_BYTES } from '#core/contract/moves.ts'
import { label } from '#core/contract/operation.ts'
import { exitRecord, foreignRecord } from '#core/contract/replies/console-records.ts'
import { parseJson } from '#core/json.ts'
import { type LogLine, MAX_LINE_BYTES, STREAMS } from '#core/log.ts'
import { BLOCK_BYTES } from '../../store/log-codec.ts'
import { arrivalAlias } from '../../store/session-table.ts'
import type { Store } from '../../store/store.ts'
import type { Write } from '../../store/writes.ts'
import { DAMAGED, TOO_LARGE } from './parcel.ts'

/** The log keeps a time in six bytes. */
const MAX_TIME = 2 ** 48 - 1
/** Live sessions get their turn after this many lines. */
const LINES_AT_ONCE = 2000

/** A log travels as one JSON value to a line: a run's format, then each of its lines. */
const row = z.union([
  z.object({
    stream: z.enum(STREAMS),
    ts: z.int().min(0).max(MAX_TIME),
    text: z.string().max(MAX_LINE_BYTES),
    replayed: z.boolean().optional(),
    unterminated: z.boolean().optional(),
  }),
  label,
])

export interface CarriedRun {
  format: string
  /** Without the exit record. */
  lines: LogLine[]
  exit: z.infer<typeof exitRecord>
  ts: number
}

/** A line that tells of this machine's set-up is emptied and not left out, since items are named by position. */
export async function packLog(store: Store, session: string): Promise<Buffer> {
  const runs = await store.read('outline', session)
  if (!runs.ok) throw new Error(runs.error)
  const blocks: Buffer[] = []
  let bytes = 0
  function add(rows: z.infer<typeof row>[]): void {
    const block = Buffer.from(rows.map((each) => `${JSON.stringify(each)}\n`).join(''))
    bytes += block.length
    if (bytes > MAX_PARCEL_BYTES) throw new Error(TOO_LARGE)
    blocks.push(block)
  }
  for (const { format, first, end } of runs.value) {
    const { isPrivate } = formatOf(format)
    add([format])
    for (let next = first; next < end; ) {
      const block = await store.read('logBlock', session, next, end)
      if (!block.ok) throw new Error(block.error)
      if (block.value.length === 0) throw new Error('A part of this session’s log is missing.')
      next += block.value.length
      add(
        block.value.map(({ position: _, bytes: __, ...line }) =>
          line.stream !== 'console' && isPrivate?.(line.text) ? { ...line, text: '' } : line,
        ),
      )
    }
  }
  return Buffer.concat(blocks)
}

/** Signalbox's own records are believed wherever they are read, so they are checked here. */
function checked(line: LogLine): LogLine {
  if (line.stream !== 'console') return line
  const record = foreignRecord.safeParse(parseJson(line.text))
  if (!record.success) throw new Error(DAMAGED)
  return { ...line, text: JSON.stringify(record.data) }
}

export async function readLog(packed: Buffer): Promise<CarriedRun[]> {
  const runs: Pick<CarriedRun, 'format' | 'lines'>[] = []
  for (let start = 0, count = 1; start < packed.length; count++) {
    const end = packed.indexOf('\n', start)
    const read = row.safeParse(end === -1 ? undefined : parseJson(packed.toString('utf8', start, end))).data
    const run = runs.at(-1)
    if (typeof read === 'string') runs.push({ format: read, lines: [] })
    else if (read && run) run.lines.push(checked(read))
    else throw new Error(DAMAGED)
    start = end + 1
    if (count % LINES_AT_ONCE === 0) await nextTask()
  }
  return runs.map((run) => {
    const last = run.lines.pop()
    const exit = last?.stream === 'console' && exitRecord.safeParse(parseJson(last.text)).data
    if (!last || !exit) throw new Error(DAMAGED)
    return { ...run, exit, ts: last.ts }
  })
}

/** The notice of a change of agent is a run of its own. */
function nextAgentIn({ lines: [first] }: CarriedRun): string | undefined {
  return first?.stream === 'console' ? JSON.parse(first.text).nextAgent : undefined
}

/** Gives a session that has no log these runs, a block at a time. */
export async function storeLog(store: Store, session: string, runs: CarriedRun[]): Promise<void> {
  const length = runs.reduce((sum, { lines }) => sum + lines.length + 1, 0)
  let writes: Write[] = [{ op: 'alias', alias: { name: arrivalAlias(session), session, note: String(length) } }]
  let block: LogLine[] = []
  let chars = 0
  function endBlock(): void {
    if (block.length > 0) writes.push({ op: 'append', session, lines: block, isCarried: true })
    block = []
  }
  async function commit(): Promise<void> {
    endBlock()
    await store.write(...writes)
    writes = []
    chars = 0
  }
  // Of a session that has changed its agent, the log names only those that took over.
  let agent = runs.some(nextAgentIn) ? '' : undefined
  for (const run of runs) {
    const { format, lines, exit, ts } = run
    agent = nextAgentIn(run) ?? agent
    writes.push({ op: 'begin-run', session, format, agent })
    for (const line of lines) {
      block.push(line)
      chars += line.text.length
      if (chars >= BLOCK_BYTES || block.length >= LINES_AT_ONCE) await commit()
    }
    endBlock()
    writes.push({ op: 'end-run', session, exit, ts })
    if (writes.length >= LINES_AT_ONCE) await commit()
  }
  await commit()
}
