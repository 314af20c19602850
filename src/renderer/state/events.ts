// The events that change no atom. Each function returns the one that ends its subscription.
import type { CommandId } from '#core/commands.ts'
import type { DraftChange } from '#core/contract/composer.ts'
import type { MoveProgress } from '#core/contract/moves.ts'
import type { PreviewKey } from '#core/contract/preview.ts'
import type { TerminalUpdate } from '#core/contract/terminal.ts'
import { bridge } from './bridge.ts'

/** The user chose a command in a native menu. */
export function onMenuCommand(listener: (command: CommandId) => void): () => void {
  return bridge.on('command', listener)
}

/** `view` is the id with which the terminal was attached. */
export function onTerminalUpdate(listener: (update: TerminalUpdate, view: string) => void): () => void {
  return bridge.on('terminal', ({ update, view }) => listener(update, view))
}

/** For a feature that keeps something of its own about each session. */
export function onSessionRemoved(listener: (session: string) => void): () => void {
  return bridge.on('sessionRemoved', listener)
}

export function onDraftChange(listener: (change: DraftChange) => void): () => void {
  return bridge.on('draft', listener)
}

export function onMoveProgress(listener: (progress: MoveProgress) => void): () => void {
  return bridge.on('moveProgress', listener)
}

export function onPreviewKey(listener: (key: PreviewKey) => void): () => void {
  return bridge.on('previewKey', listener)
}
