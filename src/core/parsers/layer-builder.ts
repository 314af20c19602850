import type { LineBatch } from '../contract/parsers.ts'
import { parseJson } from '../json.ts'
import type { StoredLine } from '../log.ts'
import { createTranscriptBuilder, parserTag } from '../transcript/builder.ts'
import type { Entry, Format, Parser } from '../transcript/entry.ts'
import type { ItemChanges, TextItem } from '../transcript/ledger.ts'
import { createNormaliser } from './normalise.ts'

/** Raise it when the same output of a parser gives different entries: stored layers are then made again. */
const NORMALISER_VERSION = 2
/** A longer line stays plain, rather than be copied through three processes. */
const MAX_LINE_CHARS = 4 * 1024 * 1024

export const layerTag = (version: string): string => parserTag({ id: version, version: NORMALISER_VERSION })

function listIn(json: string): unknown[] {
  const value = parseJson(json)
  return Array.isArray(value) ? value : []
}

export interface LayerBuilder {
  /** The texts that are still streaming. */
  growing(): TextItem[]
  /** Those of these lines that the sandbox is to parse. */
  inputOf(lines: StoredLine[]): LineBatch['lines']
  /** `parsed` is the sandbox's answer to `inputOf` of the same lines. */
  add(lines: StoredLine[], parsed: string): ItemChanges
}

/** Builds one run's items as usual, but from the entries that a sandboxed parser made of its stdout. */
export function createLayerBuilder(format: Format): LayerBuilder {
  const normalise = createNormaliser()
  /** What the sandbox gave for the line in hand; after the last line, for the flush. */
  let output: unknown

  const standIn: Parser = {
    parse(text, stream, ts): Entry[] {
      if (stream !== 'stdout') return stream === 'stderr' && format.plain ? [{ kind: stream, ts, text }] : []
      return /\S/.test(text) ? (normalise(output) ?? [{ kind: stream, ts, text }]) : []
    },
    flush: () => normalise(output) ?? [],
  }
  const builder = createTranscriptBuilder(format.imported ? format : { ...format, createParser: () => standIn })

  const isInput = ({ stream, replayed, text }: StoredLine) =>
    !format.imported && stream === 'stdout' && !replayed && text.length <= MAX_LINE_CHARS && /\S/.test(text)

  return {
    growing: builder.growing,

    inputOf: (lines: StoredLine[]): LineBatch['lines'] =>
      lines.filter(isInput).map(({ text, ts }) => [text.trim(), new Date(ts).toISOString()]),

    add(lines: StoredLine[], parsed: string): ItemChanges {
      const outputs = listIn(parsed)
      let index = 0
      for (const line of lines) {
        if (isInput(line)) output = outputs[index++]
        // The exit record flushes the parser, and the flush's output follows the lines'.
        else output = line.stream === 'console' ? outputs[index] : undefined
        builder.add(line)
      }
      return builder.take()
    },
  }
}
