import type { SessionRecord } from '#core/session/session.ts'
import type { Paths } from '../paths.ts'
import type { Reader } from '../store/reader.ts'
import type { ExportFormat } from './arguments.ts'
import { complain, print } from './output.ts'
import { describeSession, findSession, withReader } from './stored.ts'

const LINE_FEED = Buffer.from('\n')

function* raw(reader: Reader, session: SessionRecord): Generator<Uint8Array> {
  for (const lines of reader.lines(session.id)) {
    const parts = lines
      .filter(({ stream }) => stream === 'stdout')
      .flatMap(({ text, bytes, unterminated }) => [bytes ?? Buffer.from(text), ...(unterminated ? [] : [LINE_FEED])])
    yield Buffer.concat(parts)
  }
}

/** One document, an item to a line, written as it is read. */
function* json(reader: Reader, session: SessionRecord): Generator<string> {
  yield `${JSON.stringify({ version: 1, ...describeSession(session) }).slice(0, -1)},"items":[`
  let separator = '\n'
  for (const item of reader.items(session.id)) {
    yield separator + JSON.stringify(item)
    separator = ',\n'
  }
  yield '\n]}\n'
}

const WRITERS = { raw, json } satisfies Record<ExportFormat, unknown>

export function exportSession(paths: Paths, id: string, format: ExportFormat): Promise<number> {
  return withReader(paths, async (reader) => {
    const session = findSession(reader, id)
    if (!session.ok) return complain(session.error)
    for (const part of WRITERS[format](reader, session.value)) await print(part)
    return 0
  })
}
