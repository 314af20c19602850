import { z } from 'zod'
import { type GuardVerdict, guardCommand } from '#core/guard/guard.ts'
import { parseJson } from '#core/json.ts'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { createLineSplitter } from '../host/processes/line-splitter.ts'
import { utf8Converter } from '../system/files/text-file.ts'
import { FAILURE, plain, print } from './output.ts'

const request = z.object({ command: z.string() })

/** One answer for each line that is not blank, as soon as the line has come. */
async function* answers(
  judge: (command: string) => GuardVerdict,
  unreadable: (reason: string) => GuardVerdict,
): AsyncGenerator<GuardVerdict[]> {
  let ready: GuardVerdict[] = []
  let number = 0
  const splitter = createLineSplitter(MAX_LINE_BYTES, {
    onLines(lines) {
      for (const { text } of lines) {
        number++
        // `trim` also takes a byte order mark.
        const line = text.trim()
        if (line === '') continue
        const command = request.safeParse(parseJson(line)).data?.command
        ready.push(command === undefined ? unreadable(`Line ${number} is not {"command": "…"}.`) : judge(command))
      }
    },
    onOverflow: () => void ready.push(unreadable(`Line ${++number} is too long to read.`)),
  })
  let toUtf8: ((chunk: Buffer) => Buffer) | undefined
  for await (const chunk of process.stdin) {
    toUtf8 ??= utf8Converter(chunk)
    splitter.push(toUtf8(chunk))
    yield ready
    ready = []
  }
  splitter.end()
  yield ready
}

/** Judges one command, or a stream of them. Nothing is ever run. */
export async function guard(home: string, command: string | undefined, json: boolean): Promise<number> {
  const judge = (text: string) => guardCommand(text, { cwd: process.cwd(), home })
  const asJson = ({ verdict, family, reason }: GuardVerdict) => `${JSON.stringify({ verdict, family, reason })}\n`
  if (command !== undefined) {
    const { verdict, family, reason } = judge(command)
    await print(
      json ? asJson({ verdict, family, reason }) : `${verdict}${family ? ` (${family})` : ''}: ${plain(reason)}\n`,
    )
    return verdict === 'allow' ? 0 : FAILURE
  }

  // In a stream the verdicts are the output, and only a line that cannot be read is a failure.
  let code = 0
  function unreadable(reason: string): GuardVerdict {
    code = FAILURE
    return { verdict: 'ask', family: null, reason }
  }
  for await (const verdicts of answers(judge, unreadable)) await print(verdicts.map(asJson).join(''))
  return code
}
