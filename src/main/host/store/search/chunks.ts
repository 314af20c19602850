import { fold } from '#core/search/match.ts'
import { KINDS, type Kind } from '#core/search/query.ts'
import type { Item } from '#core/transcript/item.ts'
import { passagesOf } from './passages.ts'

/** Smaller chunks make a larger index. Larger ones hold most trigrams by chance, and so rule little out. */
export const CHUNK_CHARS = 2000
/** Each chunk runs this far into the next, so that any text of this length lies whole in one of them. */
export const OVERLAP_CHARS = 48

/** One character for each kind, which is how `search_items.kinds` spells them. */
export const digitOf = (kind: Kind): string => KINDS.indexOf(kind).toString(36)

/** SQLite reads a query only as far as its first NUL. */
const indexable = (folded: string) => folded.replaceAll('\0', ' ')

/** An item's text as the index takes it, and the kind of each chunk. */
export function chunksOf(item: Item): { chunks: string[]; kinds: string } {
  const chunks: string[] = []
  let kinds = ''
  for (const [kind, passages] of Map.groupBy(passagesOf(item), ({ kind }) => kind)) {
    const text = indexable(
      passages
        .flatMap(({ text, drawn }) => (drawn ? [text, drawn] : [text]))
        .map(fold)
        .join('\n'),
    )
    // Chunks of equal size, since a short last one would cost a row and rule nothing out.
    const size = Math.ceil(text.length / Math.ceil(text.length / CHUNK_CHARS))
    for (let at = 0; at < text.length; at += size) {
      chunks.push(text.slice(at, at + size + OVERLAP_CHARS))
      kinds += digitOf(kind)
    }
  }
  return { chunks, kinds }
}

function trigramsOf(text: string): Set<string> {
  const characters = [...text]
  const trigrams = characters.slice(2).map((_, index) => characters.slice(index, index + 3).join(''))
  return new Set(trigrams.filter((trigram) => trigram.isWellFormed()))
}

/** An FTS5 query that finds a chunk of each text with this folded needle, unless the needle is too short for one. */
export function trigramQuery(needle: string): string | undefined {
  const text = indexable(needle)
  let best = new Set<string>()
  // Of a long needle, the most varied stretch. At a tie the last, because paths begin alike.
  for (let end = text.length; end > 0; end -= OVERLAP_CHARS / 2) {
    const trigrams = trigramsOf(text.slice(Math.max(0, end - OVERLAP_CHARS), end))
    if (trigrams.size > best.size) best = trigrams
  }
  return [...best].map((trigram) => `"${trigram.replaceAll('"', '""')}"`).join(' ') || undefined
}
