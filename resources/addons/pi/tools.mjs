// Says what each of pi's tools would do, in the terms of the policy and of the cards.
import { homedir } from 'node:os'
import { resolve } from 'node:path'

/** @import { Action, Subject } from 'signalbox/addon' */
/** @typedef {{ command: string, path?: string, content: string, edits: { oldText: string, newText: string }[] }} Input */

/**
 * The policy must judge the file that pi will open, so this reads a path as pi does.
 * @param {string} folder
 */
function fileOf(folder, path = '.') {
  const plain = path.replace(/^@/, '').replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, ' ')
  return resolve(folder, plain.replace(/^~(?=\/|$)/, homedir))
}

/** @type {(folder: string, tool: string, input: Input) => Subject} */
export function subjectOf(folder, tool, input) {
  switch (tool) {
    case 'bash':
      return { kind: 'command', command: input.command, cwd: folder }
    case 'read':
    case 'grep':
    case 'find':
    case 'ls':
      return { kind: 'read', paths: [fileOf(folder, input.path)] }
    case 'write':
      return { kind: 'edit', changes: [{ path: fileOf(folder, input.path), change: 'add', new_text: input.content }] }
    case 'edit': {
      const path = fileOf(folder, input.path)
      const changes = input.edits.map(({ oldText, newText }) => ({ path, old_text: oldText, new_text: newText }))
      return { kind: 'edit', changes: changes.map((change) => ({ ...change, change: 'update' })) }
    }
    default:
      return { kind: 'tool', input }
  }
}

/**
 * The other tools reach their cards by their names. This sees the model's arguments before pi has checked them.
 * @type {(folder: string, tool: string, input: Input) => Action | undefined}
 */
export function actionOf(folder, tool, input) {
  if (tool !== 'edit' || typeof input?.path !== 'string' || !Array.isArray(input.edits)) return undefined
  const subject = input.edits.every(Boolean) ? subjectOf(folder, tool, input) : undefined
  return subject?.kind === 'edit' ? { kind: 'PatchAction', changes: subject.changes } : undefined
}
