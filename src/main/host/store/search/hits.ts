import { fold, matchesIn, type Span } from '#core/search/match.ts'
import type { Excerpt, Hit, Kind } from '#core/search/query.ts'
import { head, tail } from '#core/text.ts'
import { describeStep } from '#core/transcript/describe.ts'
import type { Item } from '#core/transcript/item.ts'
import { type Passage, passagesOf } from './passages.ts'

/** A list shows a line or two of each hit. */
const LINE_BEFORE_CHARS = 60
const LINE_AFTER_CHARS = 160
/** An excerpt in the transcript has about a screenful on each side. */
const CONTEXT_CHARS = 2000

/** What to look for: the text as it was typed, in the form that passages are compared in. */
export const needleOf = (text: string): string => fold(text.replaceAll('\r\n', '\n'))

function countIn(text: string, needle: string): number {
  let count = 0
  for (const _ of matchesIn(text, needle)) count++
  return count
}

/** Markdown is read as it is drawn, unless its source has more matches. */
function* matchesOf(item: Item, needle: string): Generator<[Passage, Span]> {
  for (const { kind, text, drawn } of passagesOf(item)) {
    const passage = { kind, text: drawn && countIn(drawn, needle) >= countIn(text, needle) ? drawn : text }
    for (const span of matchesIn(passage.text, needle)) yield [passage, span]
  }
}

function excerptOf({ kind, text }: Passage, [start, end]: Span): Excerpt {
  let line = 1
  for (let at = text.indexOf('\n'); at >= 0 && at < start; at = text.indexOf('\n', at + 1)) line++
  const before = tail(text.slice(0, start), CONTEXT_CHARS)
  return { kind, line, before, match: text.slice(start, end), after: head(text.slice(end), CONTEXT_CHARS) }
}

function onItsLine({ before, after, ...rest }: Excerpt): Excerpt {
  const start = before.slice(before.lastIndexOf('\n') + 1).trimStart()
  const end = after.split('\n', 1)[0] ?? ''
  return {
    ...rest,
    before: start.length > LINE_BEFORE_CHARS ? `…${tail(start, LINE_BEFORE_CHARS)}` : start,
    after: end.length > LINE_AFTER_CHARS ? `${head(end, LINE_AFTER_CHARS)}…` : end,
  }
}

/** One of an item's matches, counted from 0, with the lines around it. */
export function excerptIn(item: Item, needle: string, nth: number): Excerpt | undefined {
  let index = 0
  for (const [passage, span] of matchesOf(item, needle)) if (index++ === nth) return excerptOf(passage, span)
  return undefined
}

function containerOf(item: Item): Hit['inside'] {
  if ('artifact' in item) return 'an artifact'
  return item.parent ? 'a subagent' : undefined
}

/** Checks an item against its text, which alone decides what is a hit. */
export function hitIn(
  item: Item,
  needle: string,
  kinds: readonly Kind[] | undefined,
): Omit<Hit, 'session' | 'parents'> | undefined {
  let first: (Excerpt & { nth: number }) | undefined
  let matches = 0
  for (const [passage, span] of matchesOf(item, needle)) {
    if (!first && (kinds?.includes(passage.kind) ?? true))
      first = { ...onItsLine(excerptOf(passage, span)), nth: matches }
    matches++
  }
  if (!first) return undefined
  const step = item.kind === 'step' ? describeStep(item).subject : undefined
  const inside = containerOf(item)
  return { ...first, item: item.id, ts: item.ts, step, inside, matches }
}
