/** Past this many words a brace expansion is a generated list, and the walk gives up on it. */
const MAX_WORDS = 4096
/** Each character is looked at again for each word, which takes about this many times as long as reading it. */
const SCAN_COST = 8

interface Group {
  start: number
  end: number
  choices: string[]
}

/** Expands `{a,b}` in the source text of one word. A range gives only its ends: the words between are alike. */
export function expandBraces(word: string, spend: (cost: number) => void): string[] {
  const done: string[] = []
  const pending = [word]
  for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
    spend(done.length + pending.length > MAX_WORDS ? Number.POSITIVE_INFINITY : text.length * SCAN_COST)
    const group = firstGroup(text)
    if (!group) done.push(text)
    for (const choice of group?.choices.toReversed() ?? []) {
      spend(text.length)
      pending.push(text.slice(0, group?.start) + choice + text.slice(group?.end))
    }
  }
  return done
}

function firstGroup(text: string): Group | undefined {
  const open: number[][] = []
  for (const { 0: token, index } of text.matchAll(/\\.|'[^']*'?|"(?:\\.|[^"\\])*"?|\$\{[^}]*\}?|[{,}]/gs)) {
    if (token === '{') open.push([index])
    if (token === ',') open.at(-1)?.push(index)
    const marks = token === '}' ? open.pop() : undefined
    if (!marks) continue
    const [start = 0] = marks
    const pieces = marks.map((mark, at) => text.slice(mark + 1, marks[at + 1] ?? index))
    const choices = pieces.length > 1 ? pieces : /^(-?\w+)\.\.(-?\w+)(?:\.\.-?\d+)?$/.exec(pieces[0] ?? '')?.slice(1)
    if (choices) return { start, end: index + 1, choices }
  }
  return undefined
}
