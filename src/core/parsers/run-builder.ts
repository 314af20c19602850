import { parseJson } from '../json.ts'
import type { StoredLine } from '../log.ts'
import { oneLine } from '../text.ts'
import { createTranscriptBuilder, parserTag, type TranscriptBuilder } from '../transcript/builder.ts'
import type { Entry, Format, Parser } from '../transcript/entry.ts'
import { createNormaliser } from './normalise.ts'
import type {
  AddonParser,
  ParsedBatch,
  ParserInput,
  ParserMistake,
  ParserReport,
  SandboxedParser,
} from './sandboxed.ts'

/** Raise it when the same parser gives different entries: stored items are then made again. */
const NORMALISER_VERSION = 4
/** A longer line stays plain, rather than fill the sandbox's memory. */
const MAX_LINE_CHARS = 4 * 1024 * 1024
/** The sandbox's limits on time and output are for this many lines at most. */
const BATCH_LINES = 1000
/** Enough to tell which line it was. */
const QUOTED_CHARS = 80

/** Makes one run's items, from its lines in order. */
export interface RunBuilder extends Pick<TranscriptBuilder, 'take' | 'growing'> {
  /** Names the parser, as it is stored with the run. */
  tag: string
  add(lines: readonly StoredLine[]): ParserReport
  close(): void
}

/** `version` is that of an addon's parser, if one is in use. */
export function runTag(format: Format, version?: string): string {
  return version ? `${parserTag(format)}+${version}@${NORMALISER_VERSION}` : parserTag(format)
}

export const isAddonsTag = (tag: string): boolean => tag.includes('+')

export function builtInBuilder(format: Format): RunBuilder {
  const { add, take, growing } = createTranscriptBuilder(format)
  return {
    tag: runTag(format),
    take,
    growing,
    add(lines) {
      for (const line of lines) add(line)
      return { entries: [], isParsing: false }
    },
    close() {},
  }
}

const isBlank = (text: string) => !/\S/.test(text)
const isExit = ({ stream, text }: StoredLine) => stream === 'console' && Object(parseJson(text)).type === 'exit'
const isInput = ({ stream, replayed, text }: StoredLine) =>
  stream === 'stdout' && !replayed && text.length <= MAX_LINE_CHARS
const inputOf = ({ text, ts }: StoredLine): ParserInput => [text.replace(/\r$/, ''), new Date(ts).toISOString()]

/** Builds a run's items as usual, but from the entries that an addon's parser makes of its stdout. */
export function sandboxedBuilder(
  format: Format,
  { addon, file, version }: Omit<AddonParser, 'agent'>,
  sandbox: SandboxedParser,
  onMistake?: (mistake: ParserMistake) => void,
): RunBuilder {
  const normalise = createNormaliser()
  let hasBegun = false
  let hasErred = false
  let wasOutput = false
  /** Reads the rest of the run, once the addon's parser has been ended. */
  let fallback: Parser | undefined
  /** What the addon's parser made of the line in hand. Without it, the line is shown as it is. */
  let parsed: Entry[] | undefined

  const standIn: Parser = {
    parse(text, stream, ts) {
      if (fallback) return format.plain || !isBlank(text) ? fallback.parse(text, stream, ts) : []
      if (stream === 'stdout') return parsed ?? [{ kind: stream, ts, text }]
      return stream === 'stderr' && format.plain ? [{ kind: stream, ts, text }] : []
    },
    flush: (ts) => fallback?.flush?.(ts) ?? parsed ?? [],
  }
  const builder = createTranscriptBuilder({ ...format, readsBlankLines: true, createParser: () => standIn })

  function noteMistake(place: string, fault: string, line: StoredLine): void {
    if (hasErred) return
    hasErred = true
    const when = line.stream === 'stdout' ? `On the line “${oneLine(line.text, QUOTED_CHARS)}”` : 'At the end of a run'
    onMistake?.({ version, text: `${place}: ${when} it ${fault}` })
  }

  function entriesOf(output: ParsedBatch['outputs'][number], line: StoredLine): Entry[] | undefined {
    const hasThrown = typeof output !== 'string'
    const { entries, fault } = hasThrown
      ? { entries: [], fault: `threw ${output.message}` }
      : normalise(parseJson(output))
    // Many a parser was written for trimmed lines, and throws on a blank one or passes it on.
    if (isBlank(line.text)) return entries.filter(({ kind }) => kind !== 'stdout' || wasOutput)
    if (fault) noteMistake(hasThrown ? output.place : file, fault, line)
    const isUnread = fault !== undefined && entries.length === 0
    wasOutput = isUnread || entries.at(-1)?.kind === 'stdout'
    return isUnread ? undefined : entries
  }

  function end(reason: string, line: StoredLine): void {
    fallback = format.createParser()
    sandbox.close()
    onMistake?.({ version, text: reason })
    const text = `The parser of ${addon} was ended, so the rest of this run is shown without it. ${reason}`
    builder.warn(line, text)
  }

  function addBatch(lines: readonly StoredLine[], all: Entry[]): void {
    const inputs = fallback ? [] : lines.filter(isInput).map(inputOf)
    hasBegun ||= inputs.length > 0
    const exit = hasBegun && !fallback ? lines.slice(-1).find(isExit) : undefined
    const { outputs = [], ended = '' } = inputs.length > 0 || exit ? sandbox.parse(inputs, Boolean(exit)) : {}
    let index = 0
    for (const line of lines) {
      parsed = undefined
      if (!fallback && (isInput(line) || line === exit)) {
        const output = outputs[index++]
        if (output === undefined) end(ended, line)
        else parsed = entriesOf(output, line)
      }
      for (const entry of parsed ?? []) all.push(entry)
      builder.add(line)
    }
  }

  return {
    tag: runTag(format, version),
    take: builder.take,
    growing: builder.growing,
    close: sandbox.close,
    add(lines) {
      const entries: Entry[] = []
      for (let at = 0; at < lines.length; at += BATCH_LINES) addBatch(lines.slice(at, at + BATCH_LINES), entries)
      return { entries, isParsing: !fallback }
    },
  }
}
