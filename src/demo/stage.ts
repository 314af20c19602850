import type { SessionUpdate } from '@agentclientprotocol/sdk'

/** What a turn is played on: the project, and the client that watches. */
export interface Stage {
  folder: string
  /** Aborted when the turn is cancelled. */
  signal: AbortSignal
  show(update: SessionUpdate): Promise<void>
  /** Whether a tool call that has been shown may go ahead. */
  ask(toolCallId: string): Promise<boolean>
}
