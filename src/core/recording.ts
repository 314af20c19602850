import { z } from 'zod'
import { parseJson } from './json.ts'
import { consoleLine, type LogLine, STREAMS } from './log.ts'
import { fail, ok, type Result } from './result.ts'
import { plainText } from './transcript/plain-text.ts'

/** One process's lines. Without `agent`, they are the stdout of no agent in particular. */
export interface RecordedRun {
  agent?: string
  format: string
  lines: LogLine[]
}

const header = z.object({ recording: z.literal(1), agent: z.string(), format: z.string() })

const line = z
  .object({
    stream: z.enum(STREAMS),
    ts: z.int().min(0).max(8.64e15).default(0),
    text: z.string(),
    replayed: z.boolean().optional(),
  })
  .refine(({ stream, text }) => stream !== 'console' || typeof Object(parseJson(text)).type === 'string', {
    path: ['text'],
    error: 'it is no record of Signalbox’s',
  })

/** The line that starts each run of a recording. */
export const recordingHeader = (agent: string, format: string): string =>
  `${JSON.stringify({ recording: 1, agent, format })}\n`

export const recordingLine = ({ stream, ts, text, replayed }: LogLine): string =>
  `${JSON.stringify({ stream, ts, text, replayed: replayed || undefined })}\n`

const isHeader = (text: string | undefined) => 'recording' in Object(parseJson(text ?? ''))

/** Reads a recording. Any other text is taken for what an agent printed. An error begins with its line's number. */
export function readRecording(whole: string): Result<RecordedRun[]> {
  const texts = whole.replace(/\r?\n$/, '').split(/\r?\n/)
  if (!isHeader(texts.find((text) => text.trim() !== ''))) {
    const lines = texts.map((text): LogLine => ({ stream: 'stdout', ts: 0, text }))
    return ok([{ format: plainText.id, lines: [...lines, consoleLine({ type: 'exit', reason: 'idle' }, 0)] }])
  }
  const runs: RecordedRun[] = []
  for (const [index, text] of texts.entries()) {
    if (text.trim() === '') continue
    const read = (isHeader(text) ? header : line).safeParse(parseJson(text))
    if (!read.success) {
      const [issue] = read.error.issues
      return fail(
        `${index + 1}: ${issue?.path.length ? `${issue.path.join('.')}: ${issue.message}` : 'It is no JSON object'}.`,
      )
    }
    if ('recording' in read.data) runs.push({ agent: read.data.agent, format: read.data.format, lines: [] })
    else runs.at(-1)?.lines.push(read.data)
  }
  return ok(runs)
}
