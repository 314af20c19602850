import { type ParsedScript, parse } from 'unbash'

/** Far more than any real line has open at once, even counting those in quoted text. */
const MAX_OPEN_SUBSTITUTIONS = 64

/**
 * Parses shell text, or throws if it is nested too deeply. The parser reads the rest of the text again for each
 * substitution that is open, which takes half a minute for a megabyte of `$(`, so those are counted first.
 */
export function parseShell(text: string): ParsedScript {
  let open = 0
  for (const [token] of text.matchAll(/[$<>]\(|\)/g)) {
    open = token === ')' ? Math.max(0, open - 1) : open + 1
    if (open > MAX_OPEN_SUBSTITUTIONS) throw new RangeError('The text is nested too deeply.')
  }
  return parse(text)
}
