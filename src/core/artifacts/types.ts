export interface FileAction {
  type: 'file'
  /** As the model wrote it, so it may point anywhere. */
  filePath: string
  content: string
}

/** `start` is a command that keeps running, such as a server. */
export interface CommandAction {
  type: 'shell' | 'start' | 'build'
  content: string
}

/** An action that cannot be carried out, such as one of an unknown type. */
export interface InvalidAction {
  type: 'invalid'
  reason: string
  content: string
}

export type BoltAction = FileAction | CommandAction | InvalidAction

/** An attribute that the model left out is empty. */
export interface ArtifactCallbackData {
  messageId: string
  id: string
  /** The same as `id`, under the name that bolt.diy and the actions' callbacks use. */
  artifactId: string
  title: string
  /** Such as bolt.diy's `bundled`. */
  type: string
}

export interface ActionCallbackData {
  messageId: string
  artifactId: string
  /** Counts from "0" across the message. */
  actionId: string
  action: BoltAction
}

export interface ActionStreamData extends ActionCallbackData {
  /** Its content is all that was written so far, with any fence still around it. */
  action: FileAction
  /** What was added to that content. Reading only this keeps a listener linear. */
  delta: string
}

/** Where an artifact's placeholder stands in the message's visible text, in UTF-16 units. */
export interface ArtifactPlace {
  offset: number
  length: number
}

export interface QuickAction {
  label: string
  /** By their names in lower case. */
  attributes: Record<string, string>
}

export interface ParserCallbacks {
  onArtifactOpen?(data: ArtifactCallbackData, place: ArtifactPlace): void
  /** Once for each artifact, at the end of the message if not before. */
  onArtifactClose?(data: ArtifactCallbackData): void
  /** The content is still empty. Either `onActionClose` or `onActionUnfinished` follows. */
  onActionOpen?(data: ActionCallbackData): void
  onActionStream?(data: ActionStreamData): void
  onActionClose?(data: ActionCallbackData): void
  /** The action has no closing tag, so its content may be only a part. Neither it nor what follows it should be run. */
  onActionUnfinished?(data: ActionCallbackData): void
  onQuickActions?(data: { messageId: string; actions: QuickAction[] }): void
}

export interface StreamingMessageParserOptions {
  callbacks?: ParserCallbacks
  /** The text that stands in for an artifact. */
  artifactElement?(props: { messageId: string; artifactId: string }): string
}
