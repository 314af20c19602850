import type { Action, FileChange, Observation } from './tools.ts'

/** What a step does to files, from the best account there is: its result if it has one, else its request. */
export function changesOf(action: Action | undefined, observation: Observation | undefined): FileChange[] {
  if (action?.kind === 'PatchAction') return action.changes
  const request = action?.kind === 'FileEditorAction' || action?.kind === 'StrReplaceEditorAction' ? action : undefined
  const result =
    observation?.kind === 'FileEditorObservation' || observation?.kind === 'StrReplaceEditorObservation'
      ? observation
      : undefined
  const command = request?.command ?? result?.command
  const path = request?.path ?? result?.path
  if (!command || command === 'view' || !path) return []

  const change = command === 'create' && !result?.prev_exist ? 'add' : 'update'
  if (result?.diff) return [{ path, change, diff: result.diff }]
  if (typeof result?.new_content === 'string') {
    return [{ path, change, old_text: result.old_content, new_text: result.new_content }]
  }
  if (!request || command === 'undo_edit') return [{ path, change }]
  if (command === 'create') return [{ path, change, new_text: request.file_text ?? '' }]
  return [{ path, change, old_text: request.old_str ?? '', new_text: request.new_str ?? '' }]
}
