import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { StreamingMessageParser } from '#core/artifacts/index.ts'
import { parseJson } from '#core/json.ts'
import { head } from '#core/text.ts'
import { writeAtomically } from '../system/files/text-file.ts'

/** A million tokens or so: more history than any request has room for. */
const MAX_SAVED_CHARS = 4_000_000
/** Of each side of an exchange that does not fit whole. */
const GIST_CHARS = 1000

export const CUT_OFF = '(This answer was cut off. An action that it left open was not carried out.)'

const exchanges = z.array(z.object({ prompt: z.string(), answer: z.string() }))
export type Exchange = z.infer<typeof exchanges>[number]

export const sizeOf = ({ prompt, answer }: Exchange) => prompt.length + answer.length

/** The files that an artifact wrote are sent anyway, as they are now. */
function gistOf({ prompt, answer }: Exchange): Exchange {
  const parser = new StreamingMessageParser({ artifactElement: () => '(An artifact is left out here.)' })
  const [said, note] = answer.endsWith(`\n${CUT_OFF}`)
    ? [answer.slice(0, -CUT_OFF.length - 1), `\n${CUT_OFF}`]
    : [answer, '']
  return { prompt: head(prompt, GIST_CHARS), answer: head(parser.push('', said) + parser.end(''), GIST_CHARS) + note }
}

/** The latest exchanges that fit into so many characters, oldest first. */
export function latest(all: readonly Exchange[], room: number): Exchange[] {
  const kept: Exchange[] = []
  let left = room
  for (const whole of all.toReversed()) {
    const exchange = sizeOf(whole) <= left ? whole : gistOf(whole)
    left -= sizeOf(exchange)
    if (left < 0) break
    kept.push(exchange)
  }
  return kept.reverse()
}

export async function loadConversation(file: string): Promise<Exchange[] | undefined> {
  return exchanges.safeParse(parseJson(await readFile(file, 'utf8').catch(() => ''))).data
}

export const saveConversation = (file: string, all: readonly Exchange[]) =>
  writeAtomically(file, JSON.stringify(latest(all, MAX_SAVED_CHARS)))
