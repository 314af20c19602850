/** Above any title or path. A tag is held back while it is read, so one that never ends must be given up. */
const MAX_TAG_LENGTH = 8192

const ATTRIBUTE = /([^\s=/"']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g

/** By their names in lower case. The first of two wins, as in HTML. */
export function readAttributes(source: string): Map<string, string> {
  const attributes = new Map<string, string>()
  for (const [, written = '', double, single, bare] of source.matchAll(ATTRIBUTE)) {
    const name = written.toLowerCase()
    if (!attributes.has(name)) attributes.set(name, double ?? single ?? bare ?? '')
  }
  return attributes
}

/** Reads what follows a tag's name, up to its `>`, without looking at any character twice. */
export class OpeningTag {
  state: 'reading' | 'complete' | 'broken' = 'reading'
  source = ''
  #quote = ''
  #expectsValue = false
  #quotedEnd = false

  /** Returns the position of the first character that is not part of the tag. */
  read(text: string, from: number): number {
    const limit = from + MAX_TAG_LENGTH - this.source.length
    let at = from
    while (at < text.length && this.state === 'reading') {
      if (at < limit && this.#accepts(text.charAt(at))) at++
      else this.state = 'broken'
    }
    this.source += text.slice(from, at)
    return at
  }

  get selfClosing(): boolean {
    return this.state === 'complete' && this.source.endsWith('/>')
  }

  get attributes(): Map<string, string> {
    return readAttributes(this.source.slice(0, this.selfClosing ? -2 : -1))
  }

  #accepts(char: string): boolean {
    if (this.#quote) {
      // A value whose line ends in `>` has lost its closing quote.
      if (char === '\n' && this.#quotedEnd) return false
      if (char === this.#quote) this.#quote = ''
      this.#quotedEnd = char === '>' || (this.#quotedEnd && char <= ' ')
      return true
    }
    if (char === '>') this.state = 'complete'
    else if (this.#expectsValue && (char === '"' || char === "'")) this.#quote = char
    if (char > ' ') this.#expectsValue = char === '='
    return char !== '<'
  }
}
