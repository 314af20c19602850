import type { FileChange } from '#core/transcript/tools.ts'
import type { Change } from './items.ts'

const NO_FILE = '/dev/null'

/** The one hunk that adds or removes all of a text. */
function wholeFile(text: string, sign: '+' | '-'): string {
  if (text === '') return ''
  const isEnded = text.endsWith('\n')
  const lines = (isEnded ? text.slice(0, -1) : text).split('\n')
  const ranges = sign === '+' ? `-0,0 +1,${lines.length}` : `-1,${lines.length} +0,0`
  return `@@ ${ranges} @@\n${sign}${lines.join(`\n${sign}`)}\n${isEnded ? '' : '\\ No newline at end of file\n'}`
}

function unified(before: string, after: string, hunks: string): string {
  return hunks && `--- ${before}\n+++ ${after}\n${hunks}`
}

/** What Codex calls a diff is the bare text of a file that is added or deleted, and ends in a note if one is moved. */
export function fileChangeOf({ path, kind, diff }: Change): FileChange {
  if (kind.type === 'add') return { path, change: 'add', diff: unified(NO_FILE, path, wholeFile(diff, '+')) }
  if (kind.type === 'delete') return { path, change: 'delete', diff: unified(path, NO_FILE, wholeFile(diff, '-')) }
  const moved_to = kind.move_path
  const note = `\n\nMoved to: ${moved_to}`
  const hunks = diff.endsWith(note) ? diff.slice(0, -note.length) : diff
  return { path, change: 'update', moved_to, diff: unified(path, moved_to ?? path, hunks) }
}
