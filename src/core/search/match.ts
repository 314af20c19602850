/** Lower-case letters that have another lower-case spelling, such as ß, ς and ﬁ, and the dotless i of Turkish. */
const VARIANT = /[\p{Changes_When_Casefolded}ı]/gu
/** What may fold to another length: a character with its marks or Hangul vowels, or any that is not ASCII. */
const CLUSTER = /.?[\p{M}\u1160-\u11ff]+|\P{ASCII}/gsu
/** The few characters outside ASCII that fold into it, and the accents that take a letter out of it. */
const CHANGES_ASCII = /[\u0300-\u036fßİıŉſǰ\u037eẖ-ẚẞ\u1fef\u212aﬀ-ﬆ]/

/** One spelling for texts that differ only in case, or in whether their accents are composed. */
export function fold(text: string): string {
  // Most text is ASCII, for which the rest would only take time.
  if (!/[\u0080-\uffff]/.test(text)) return text.toLowerCase()
  return text
    .toLowerCase()
    .replaceAll('i\u0307', 'i')
    .replace(VARIANT, (letter) => letter.toUpperCase().toLowerCase())
    .normalize()
}

export type Span = [start: number, end: number]

/** Takes places in the folded text, in rising order, to places in the text. One inside a cluster goes to its edge. */
function unfolder(text: string): (place: number, edge: 'start' | 'end') => number {
  const clusters = text.matchAll(CLUSTER)
  let cluster = clusters.next().value
  let drift = 0
  return (place, edge) => {
    for (; cluster && cluster.index + drift < place; cluster = clusters.next().value) {
      const { index, 0: source } = cluster
      const folded = fold(source).length
      if (place < index + drift + folded) return edge === 'start' ? index : index + source.length
      drift += folded - source.length
    }
    return place - drift
  }
}

/** Each place where a text has the needle, which is folded already. Matches do not overlap. */
export function* matchesIn(text: string, needle: string): Generator<Span> {
  if (needle === '') return
  if (/\P{ASCII}/u.test(needle) || CHANGES_ASCII.test(text)) return yield* foldedMatches(text, needle)
  // The usual case needs no folding, which would take five times as long.
  const pattern = new RegExp(needle.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'gi')
  for (const { index } of text.matchAll(pattern)) yield [index, index + needle.length]
}

function* foldedMatches(text: string, needle: string): Generator<Span> {
  const folded = fold(text)
  let at = folded.indexOf(needle)
  if (at < 0) return
  // Only a text that is not composed, or that has loose accents, can shrink in one place as it grows in another.
  const inStep = folded.length === text.length && text === text.normalize() && !/[\u0300-\u036f]/.test(text)
  const unfold = inStep ? undefined : unfolder(text)
  for (; at >= 0; at = folded.indexOf(needle, at + needle.length)) {
    const end = at + needle.length
    yield unfold ? [unfold(at, 'start'), unfold(end, 'end')] : [at, end]
  }
}
