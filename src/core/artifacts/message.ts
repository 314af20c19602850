import type { Ending } from './action-body.ts'
import { Artifact } from './artifact.ts'
import { MarkdownCode } from './markdown-code.ts'
import {
  ACTION_OPEN,
  ARTIFACT_CLOSE,
  ARTIFACT_OPEN,
  findMarker,
  type Marker,
  QUICK_CLOSE,
  QUICK_OPEN,
  STRUCTURE,
} from './markers.ts'
import { OpeningTag } from './opening-tag.ts'
import { readQuickActions } from './quick-actions.ts'
import type { StreamingMessageParserOptions } from './types.ts'

const IN_PROSE = [ARTIFACT_OPEN, QUICK_OPEN] as const
const IN_QUICK_ACTIONS = [ARTIFACT_OPEN, QUICK_CLOSE] as const

function placeholder({ messageId }: { messageId: string }): string {
  const escaped = messageId.replace(/["&<>]/g, (char) => `&#${char.charCodeAt(0)};`)
  return `<div class="__boltArtifact__" data-message-id="${escaped}"></div>`
}

/** The state of one message. */
export class Message {
  received = 0
  readonly #id: string
  readonly #options: StreamingMessageParserOptions
  readonly #code = new MarkdownCode()
  /** The end of the input, while it may be the start of a marker. */
  #partial = ''
  #visible = ''
  #shown = 0
  #actions = 0
  #opening?: { marker: Marker; tag: OpeningTag }
  #artifact?: Artifact
  #quickActions?: string
  #rereading = false

  constructor(id: string, options: StreamingMessageParserOptions) {
    this.#id = id
    this.#options = options
  }

  push(delta: string): string {
    this.received += delta.length
    this.#partial = this.#read(this.#partial + delta)
    return this.#takeVisible()
  }

  end(): string {
    let partial = this.#partial
    this.#partial = ''
    if (this.#opening) this.#open(this.#opening)
    while (this.#artifact?.action) {
      this.#endAction(this.#artifact.action.body.end(partial))
      partial = ''
    }
    if (this.#artifact) {
      const { between } = this.#artifact
      this.#closeArtifact()
      if (between.trim()) this.#show(between)
    } else {
      this.#endQuickActions(false)
      this.#show(partial)
    }
    return this.#takeVisible()
  }

  /** Returns the end of the text that it cannot judge yet. */
  #read(text: string): string {
    let position = 0
    while (position < text.length) {
      if (this.#opening) {
        position = this.#opening.tag.read(text, position)
        if (this.#opening.tag.state !== 'reading') this.#open(this.#opening)
        continue
      }
      const outsideArtifact = this.#quickActions === undefined ? IN_PROSE : IN_QUICK_ACTIONS
      const markers = this.#artifact ? STRUCTURE : outsideArtifact
      const { at, marker } = findMarker(text, position, markers)
      if (at > position) this.#text(text.slice(position, at))
      if (!marker) return text.slice(at)
      position = this.#marker(marker) ? at + marker.length : at
    }
    return ''
  }

  #text(text: string): void {
    if (this.#artifact?.action) this.#artifact.action.body.text(text)
    else if (this.#artifact) this.#artifact.between += text
    else if (this.#quickActions !== undefined) this.#quickActions += text
    else this.#show(text)
  }

  /** False if the marker only ended something, and must be read again. */
  #marker(marker: Marker): boolean {
    if (this.#artifact?.action) {
      const ending = this.#artifact.action.body.marker(marker)
      if (ending) this.#endAction(ending)
      return !ending || ending.consumed === true
    }
    if (this.#artifact) {
      if (marker === ACTION_OPEN) this.#opening = { marker, tag: new OpeningTag() }
      if (marker === ARTIFACT_CLOSE || marker === ARTIFACT_OPEN) this.#closeArtifact()
      return marker !== ARTIFACT_OPEN
    }
    if (this.#quickActions !== undefined) {
      this.#endQuickActions(marker === QUICK_CLOSE)
      return marker === QUICK_CLOSE
    }
    if (this.#code.quotesTag()) this.#show(marker)
    else if (marker === QUICK_OPEN) this.#quickActions = ''
    else this.#opening = { marker, tag: new OpeningTag() }
    return true
  }

  #open({ marker, tag }: { marker: Marker; tag: OpeningTag }): void {
    this.#opening = undefined
    if (this.#artifact) this.#artifact.openAction(String(this.#actions++), tag, !this.#rereading)
    else if (tag.state === 'complete') this.#openArtifact(tag)
    else this.#show(marker + tag.source)
  }

  #openArtifact({ attributes, selfClosing }: OpeningTag): void {
    const { callbacks = {}, artifactElement = placeholder } = this.#options
    const [id = '', title = '', type = ''] = ['id', 'title', 'type'].map((name) => attributes.get(name))
    const data = { messageId: this.#id, id, artifactId: id, title, type }
    const element = artifactElement({ messageId: this.#id, artifactId: data.id })
    const place = { offset: this.#shown + this.#visible.length, length: element.length }
    this.#artifact = new Artifact(data, callbacks)
    this.#visible += element
    callbacks.onArtifactOpen?.({ ...data }, place)
    if (selfClosing) this.#closeArtifact()
  }

  #closeArtifact(): void {
    const data = this.#artifact?.data
    this.#artifact = undefined
    // What follows is drawn after the artifact, as if on a new line, so a fence may start there.
    this.#code.read('\n')
    if (data) this.#options.callbacks?.onArtifactClose?.(data)
  }

  #endAction(ending: Ending): void {
    this.#artifact?.endAction(ending)
    // Actions that are read for the second time do not nest, or a run of unclosed ones would be read again and again.
    const before = this.#rereading
    this.#rereading = true
    const rest = this.#read(ending.after)
    if (rest) this.#text(rest)
    if (this.#opening) this.#open(this.#opening)
    this.#rereading = before
  }

  #endQuickActions(closed: boolean): void {
    const block = this.#quickActions
    if (block === undefined) return
    this.#quickActions = undefined
    const actions = closed ? readQuickActions(block) : []
    if (actions.length > 0) this.#options.callbacks?.onQuickActions?.({ messageId: this.#id, actions })
    else this.#show(QUICK_OPEN + block + (closed ? QUICK_CLOSE : ''))
  }

  #show(text: string): void {
    this.#code.read(text)
    this.#visible += text
  }

  #takeVisible(): string {
    const visible = this.#visible
    this.#visible = ''
    this.#shown += visible.length
    return visible
  }
}
