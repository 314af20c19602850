import { z } from 'zod'
import { isRecord } from '#core/json.ts'
import type { FileChange } from '#core/transcript/tools.ts'
import { listOf, maybeText } from '../lenient.ts'
import type { Call } from './calls.ts'
import type { Diff } from './messages.ts'

// The protocol leaves `rawInput` and `rawOutput` to each agent, so a field is looked for under each name that it has.

/** Gemini says where a command runs, and why, in place of its first output. */
const GEMINI_PLACE = /^\[(?:current working directory|in) ([^\n]+?)\](?: \((.*)\))?(?: \[background\])?$/s

/** A diff cannot say that a file is deleted or moved, so opencode lists what its patch does to each. */
const patchedFiles = listOf(z.object({ filePath: z.string(), type: maybeText, movePath: maybeText }))
type PatchedFile = z.infer<typeof patchedFiles>[number]

export function fieldOf(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, name) => (isRecord(inner) ? inner[name] : undefined), value)
}

export function textIn(value: unknown, ...names: string[]): string | undefined {
  return names.map((name) => fieldOf(value, name)).find((field) => typeof field === 'string')
}

export function numberIn(value: unknown, ...names: string[]): number | undefined {
  return names.map((name) => fieldOf(value, name)).find((field) => typeof field === 'number')
}

export function pathOf({ input, paths }: Call): string | undefined {
  return textIn(input, 'filePath', 'filepath', 'file_path', 'absolute_path', 'path') ?? paths[0]
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}

/** The exact command, if the agent gives it. Only Gemini's title is known to be one. */
export function commandOf({ input, name, title }: Call): string | undefined {
  const command = fieldOf(input, 'command') ?? fieldOf(input, 'cmd')
  const args = fieldOf(input, 'args')
  const words = (list: unknown) => (Array.isArray(list) ? list.map((word) => quoted(String(word))) : [])
  if (typeof command === 'string') return [command, ...words(args)].join(' ')
  if (Array.isArray(command)) return [...words(command), ...words(args)].join(' ')
  return name === 'run_shell_command' && title ? title : undefined
}

export function geminiPlaceOf({ name, blocks, status }: Call): { cwd?: string; description?: string } | undefined {
  const found = name === 'run_shell_command' && status !== 'completed' && GEMINI_PLACE.exec(blocks[0]?.text ?? '')
  return found ? { cwd: found[1], description: found[2] } : undefined
}

function changeOf({ path, oldText, newText, _meta }: Diff, call: Call, patched?: PatchedFile): FileChange {
  if ([call.kind, _meta?.kind, patched?.type].includes('delete')) return { path, change: 'delete', old_text: oldText }
  if (patched?.movePath !== undefined) {
    return { path: patched.filePath, change: 'update', moved_to: path, old_text: oldText ?? '', new_text: newText }
  }
  // Gemini and opencode give an empty text, not a missing one, for a file that is new.
  const existed = oldText || _meta?.kind === 'modify' || fieldOf(call.output, 'metadata', 'exists') === true
  return existed
    ? { path, change: 'update', old_text: oldText ?? '', new_text: newText }
    : { path, change: 'add', new_text: newText }
}

function changeInInput(path: string, call: Call): FileChange {
  const { input, kind } = call
  if (kind === 'delete') return { path, change: 'delete' }
  if (kind === 'move') return { path, change: 'update', moved_to: textIn(input, 'destination') ?? call.paths[1] }
  const content = textIn(input, 'content')
  if (content !== undefined) return changeOf({ type: 'diff', path, newText: content }, call)
  const old_text = textIn(input, 'oldString', 'old_string')
  return { path, change: 'update', old_text, new_text: textIn(input, 'newString', 'new_string') }
}

/** What a call does to files, from its diffs or else from its input. */
export function changesIn(call: Call): FileChange[] {
  const path = pathOf(call)
  const files = patchedFiles.parse(fieldOf(call.input, 'files'))
  const byNewPath = new Map(files.map((file) => [file.movePath ?? file.filePath, file]))
  const changes = call.diffs.map((diff) => changeOf(diff, call, byNewPath.get(diff.path)))
  if (changes.length === 0 && path !== undefined) changes.push(changeInInput(path, call))
  // The two texts may be mere fragments, while a unified diff knows its line numbers.
  const diff = textIn(fieldOf(call.output, 'metadata'), 'diff') ?? textIn(call.input, 'diff')
  const [only, ...more] = changes
  return diff && only?.change === 'update' && more.length === 0
    ? [{ path: only.path, change: 'update', moved_to: only.moved_to, diff }]
    : changes
}
