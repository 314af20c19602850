import { GrowingText } from './growing-text.ts'
import { MarkdownCode } from './markdown-code.ts'
import { ACTION_CLOSE, ACTION_OPEN, ARTIFACT_CLOSE, ARTIFACT_OPEN, type Marker } from './markers.ts'

const QUOTED = /"[^"]*"|'[^']*'|`[^`]*`/g
/** Directly after a closing tag, these show it to be part of a string or a sentence. */
const GOES_ON = /^["'`\\.,;:)\]}]/

const endsInQuote = (text: string) => /["'`]/.test(text.replace(QUOTED, ''))

export interface Ending {
  closed: boolean
  content: string
  /** Text that was taken in, and turned out to come after the action. */
  after: string
  /** Whether the marker that ended the action belongs to it. */
  consumed?: boolean
}

/**
 * Finds where an action ends, although its content may hold the protocol's own tags. A closing tag counts at once if
 * nothing before it gives reason for doubt. Otherwise it is held, with what follows, until the next tag decides.
 */
export class ActionBody {
  readonly #isFile: boolean
  readonly #mayNest: boolean
  readonly #onContent: (delta: string, content: string) => void
  readonly #content = new GrowingText()
  /** The rest of the opening tag's line, while it is blank. */
  #lead: string | undefined = ''
  #lineIsBlank = false
  #previous = ''
  #sawTag = false
  #doubted?: { marker: Marker; after: string }
  /** Tags opened in the content. One in the middle of a line may be a mere mention, so it counts for that line only. */
  readonly #nested = { actions: 0, onThisLine: 0, artifacts: 0 }
  /** Where the next action began, should this one turn out to have no closing tag. */
  #nextAction?: number

  constructor(isFile: boolean, mayNest: boolean, onContent: (delta: string, content: string) => void) {
    this.#isFile = isFile
    this.#mayNest = mayNest
    this.#onContent = onContent
  }

  text(text: string): void {
    if (this.#doubted?.after === '' && GOES_ON.test(text)) this.#keepDoubted()
    if (this.#doubted) this.#doubted.after += text
    else this.#add(text)
  }

  marker(marker: Marker): Ending | undefined {
    const doubted = this.#doubted?.marker
    if (doubted === ACTION_CLOSE && marker !== ACTION_CLOSE && !this.#isMention()) return this.#ending(true)
    if (doubted === ARTIFACT_CLOSE && marker === ARTIFACT_OPEN) return this.#ending(false)
    this.#keepDoubted()
    const certain = !this.#sawTag && this.#standsOutsideContent()
    this.#sawTag = true
    const nested = this.#nested

    if (marker === ACTION_OPEN) {
      const mayBeNext = nested.artifacts === 0 && (this.#lineIsBlank || !/["'`\s]/.test(this.#previous))
      if ((certain && !this.#isFile) || (mayBeNext && !this.#mayNest)) return this.#ending(false)
      if (mayBeNext) this.#nextAction ??= this.#content.value.length
      nested[this.#lineIsBlank ? 'actions' : 'onThisLine']++
    } else if (marker === ARTIFACT_OPEN) nested.artifacts++
    else if (marker === ARTIFACT_CLOSE && nested.artifacts > 0) nested.artifacts--
    else if (marker === ACTION_CLOSE && nested.onThisLine > 0) nested.onThisLine--
    else if (marker === ACTION_CLOSE && nested.actions > 0) nested.actions--
    else if (certain) return { ...this.#ending(marker === ACTION_CLOSE), consumed: marker === ACTION_CLOSE }
    else {
      this.#doubted = { marker, after: '' }
      return undefined
    }
    this.#add(marker)
    return undefined
  }

  /** The message is over. `partial` is the start of a tag that it ended in. */
  end(partial: string): Ending {
    if (!this.#doubted || this.#doubted.marker === ARTIFACT_CLOSE) {
      const ending = this.#ending(false)
      return this.#doubted ? { ...ending, after: ending.after + partial } : ending
    }
    const content = this.#content.value
    const midSentence = this.#followsWord() || endsInQuote(content.slice(content.lastIndexOf('\n') + 1))
    // The stream may have been cut inside the content, and half a file must not pass for a whole one.
    if (midSentence || this.#doubted.after.trim()) this.#keepDoubted()
    return this.#ending(this.#doubted !== undefined)
  }

  #followsWord(): boolean {
    return !this.#lineIsBlank && this.#previous === ' '
  }

  /** Whether the doubted tag has words on both sides of it. */
  #isMention(): boolean {
    return this.#followsWord() && /^[ \t]*\S/.test(this.#doubted?.after ?? '')
  }

  #standsOutsideContent(): boolean {
    const content = this.#content.value
    if (this.#isFile) return this.#lineIsBlank && !content.includes('```')
    return !content.includes('<<') && !endsInQuote(content)
  }

  #ending(closed: boolean): Ending {
    const content = this.#content.value
    const { marker, after = '' } = this.#doubted ?? {}
    if (marker !== ARTIFACT_CLOSE) return { closed, content, after }
    const next = this.#nextAction
    const cut =
      next === undefined || new MarkdownCode().read(content.slice(0, next)).quotesTag() ? content.length : next
    return { closed, content: content.slice(0, cut), after: content.slice(cut) + marker + after }
  }

  #keepDoubted(): void {
    const doubted = this.#doubted
    this.#doubted = undefined
    if (doubted) this.#add(doubted.marker + doubted.after)
  }

  #add(text: string): void {
    const lastLine = text.lastIndexOf('\n') + 1
    if (lastLine > 0) this.#nested.onThisLine = 0
    if (lastLine > 0 || this.#lineIsBlank) this.#lineIsBlank = text.slice(lastLine).trim() === ''
    this.#previous = text.charAt(text.length - 1)
    const delta = this.#lead === undefined ? text : this.#skipLead(text)
    if (!delta) return
    this.#content.add(delta)
    this.#onContent(delta, this.#content.value)
  }

  /** The line break after the opening tag is not content. */
  #skipLead(text: string): string {
    const first = text.search(/[^ \t\r]/)
    const all = this.#lead + text
    this.#lead = first === -1 ? all : undefined
    if (first === -1) return ''
    return text[first] === '\n' ? text.slice(first + 1) : all
  }
}
