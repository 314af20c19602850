const MIN_FENCE = 3
/** A fence that is indented further than this past its opening is part of the code. */
const MAX_CLOSING_INDENT = 3
/** What may stand before a fence on its line: indentation, and the marks of quotes and lists. */
const BEFORE_OPENING = ' \t>-+*.)0123456789\uFEFF'
const BEFORE_CLOSING = ' \t>'

interface Run {
  char: string
  length: number
  column: number
  startsLine: boolean
}

/** Follows Markdown as it streams, to know whether the next character is in a fenced block or a code span. */
export class MarkdownCode {
  #fence?: Run
  /** The run that opens or closes a fence, if the rest of its line allows. */
  #candidate?: Run
  #run?: Run
  /** How many backticks opened the span. One that is not closed ends with its line. */
  #span = 0
  #column = 0
  #startsLine = true

  read(text: string): this {
    for (let at = 0; at < text.length; at++) this.#take(text.charAt(at))
    return this
  }

  /** Whether a tag that comes next is quoted. */
  quotesTag(): boolean {
    this.#take('<')
    return Boolean(this.#fence || this.#candidate || this.#span)
  }

  #take(char: string): void {
    if (this.#run?.char === char) {
      this.#run.length++
      return
    }
    if (this.#run) this.#endRun(this.#run)
    if (char === '\n') {
      this.#endLine()
      return
    }
    if (char === '`' || char === '~')
      this.#run = { char, length: 1, column: this.#column, startsLine: this.#startsLine }
    if (this.#fence && char > ' ') this.#candidate = undefined
    this.#startsLine &&= (this.#fence ? BEFORE_CLOSING : BEFORE_OPENING).includes(char)
    this.#column++
  }

  #endRun(run: Run): void {
    this.#run = undefined
    const fence = this.#fence
    if (fence) {
      const matches = run.char === fence.char && run.length >= fence.length
      if (matches && run.startsLine && run.column <= fence.column + MAX_CLOSING_INDENT) this.#candidate = run
      return
    }
    if (run.startsLine && run.length >= MIN_FENCE) this.#candidate = run
    else if (run.char === '`' && this.#candidate?.char === '`') this.#candidate = undefined
    if (run.char !== '`') return
    if (this.#span === 0) this.#span = run.length
    else if (this.#span === run.length) this.#span = 0
  }

  #endLine(): void {
    if (this.#candidate) this.#fence = this.#fence ? undefined : this.#candidate
    this.#candidate = undefined
    this.#span = 0
    this.#column = 0
    this.#startsLine = true
  }
}
