import { statSync } from 'node:fs'
import { formatOf } from '#adapters/registry.ts'
import { recordingHeader, recordingLine } from '#core/recording.ts'
import { messageOf } from '#core/result.ts'
import type { SessionSummary } from '#core/session/session.ts'
import { findSession } from '../client/find.ts'
import { markdownOf } from '../host/history/export/markdown.ts'
import type { Reader } from '../host/store/reader.ts'
import type { Bundle } from '../system/bundle.ts'
import { writeAtomically } from '../system/files/text-file.ts'
import type { Paths } from '../system/paths.ts'
import type { ExportFormat, ExportRequest } from './arguments.ts'
import { complain, print } from './output.ts'
import { withStatus } from './running-host.ts'
import { describeSession } from './sessions/describe.ts'
import { withReader } from './stored.ts'

const LINE_FEED = Buffer.from('\n')

function* raw(reader: Reader, session: SessionSummary): Generator<Uint8Array> {
  for (const lines of reader.lines(session.id)) {
    const parts = lines
      .filter(({ stream }) => stream === 'stdout')
      .flatMap(({ text, bytes, unterminated }) => [bytes ?? Buffer.from(text), ...(unterminated ? [] : [LINE_FEED])])
    yield Buffer.concat(parts)
  }
}

/** One document, an item to a line, written as it is read. */
function* json(reader: Reader, session: SessionSummary): Generator<string> {
  yield `${JSON.stringify({ version: 1, ...describeSession(session) }).slice(0, -1)},"items":[`
  let separator = '\n'
  for (const item of reader.items(session.id)) {
    yield separator + JSON.stringify(item)
    separator = ',\n'
  }
  yield '\n]}\n'
}

/** Every stream of the log, for `signalbox addon test`. It is made to be shared, so it has no line about the account. */
function* recording(reader: Reader, session: SessionSummary): Generator<string> {
  for (const { format, agent = session.agent, lines } of reader.runs(session.id)) {
    const { isPrivate } = formatOf(format)
    yield recordingHeader(agent, format)
    for (const block of lines) yield block.map((line) => (isPrivate?.(line.text) ? '' : recordingLine(line))).join('')
  }
}

const md = (reader: Reader, session: SessionSummary) => markdownOf(session, reader.tree(session.id))

const WRITERS = { raw, json, md, recording } satisfies Record<ExportFormat, unknown>

export async function save(file: string, parts: Parameters<typeof writeAtomically>[1]): Promise<number> {
  // A finished draft takes the file's place, which must not happen to a device or a pipe.
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) return complain(`${file} is not a plain file.`)
  try {
    await writeAtomically(file, parts)
    return 0
  } catch (error) {
    return complain(`${file} could not be written (${messageOf(error)}). Choose another place.`)
  }
}

export function exportSession(paths: Paths, { id, format, output }: ExportRequest, bundle?: Bundle): Promise<number> {
  async function write(reader: Reader): Promise<number> {
    const session = findSession(await withStatus(paths, reader.sessions()), id)
    if (!session.ok) return complain(session.error)
    const parts = WRITERS[format](reader, session.value)
    if (format === 'json' && /\.md$/i.test(output ?? ''))
      complain(`${output} gets JSON. For Markdown, add --format md.`)
    if (output !== undefined) return save(output, parts)
    for (const part of parts) await print(part)
    return 0
  }
  return withReader(paths, write, bundle)
}
