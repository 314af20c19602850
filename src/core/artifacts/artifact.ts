import { actionOf, completed, invalidAction } from './action.ts'
import { ActionBody, type Ending } from './action-body.ts'
import { MarkdownCode } from './markdown-code.ts'
import type { OpeningTag } from './opening-tag.ts'
import type { ActionCallbackData, ArtifactCallbackData, BoltAction, ParserCallbacks } from './types.ts'

/** An open artifact. It reports its actions. */
export class Artifact {
  readonly data: ArtifactCallbackData
  /** The text since the last action. It is shown only if the artifact is never closed. */
  between = ''
  action?: { data: ActionCallbackData; body: ActionBody }
  readonly #callbacks: ParserCallbacks
  readonly #code = new MarkdownCode()

  constructor(data: ArtifactCallbackData, callbacks: ParserCallbacks) {
    this.data = data
    this.#callbacks = callbacks
  }

  openAction(actionId: string, tag: OpeningTag, mayNest: boolean): void {
    const { messageId, id: artifactId } = this.data
    const action = this.#actionOf(tag)
    const body = new ActionBody(action.type === 'file', mayNest, (delta, content) => {
      if (action.type !== 'file') return
      const soFar = { type: action.type, filePath: action.filePath, content }
      this.#callbacks.onActionStream?.({ messageId, artifactId, actionId, action: soFar, delta })
    })
    this.action = { data: { messageId, artifactId, actionId, action }, body }
    this.#callbacks.onActionOpen?.({ messageId, artifactId, actionId, action: { ...action } })
    if (tag.selfClosing) this.endAction({ closed: true, content: '', after: '' })
  }

  endAction({ closed, content }: Ending): void {
    if (!this.action) return
    const { data } = this.action
    this.action = undefined
    if (closed) this.#callbacks.onActionClose?.({ ...data, action: completed(data.action, content) })
    else this.#callbacks.onActionUnfinished?.({ ...data, action: { ...data.action, content } })
  }

  #actionOf(tag: OpeningTag): BoltAction {
    const quoted = this.#code.read(this.between).quotesTag()
    this.between = ''
    if (quoted) return invalidAction('The action is quoted as Markdown code. Write it without the backticks.')
    return tag.state === 'complete'
      ? actionOf(tag.attributes)
      : invalidAction('The action’s opening tag is incomplete.')
  }
}
