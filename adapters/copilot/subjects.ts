import type { Subject } from '#core/policy/request.ts'
import { resolvePath } from '#core/shell/paths.ts'
import type { FileChange } from '#core/transcript/tools.ts'
import { fieldOf, textIn } from '../acp/tool-inputs.ts'
import { changesInPatch } from '../codex/patch.ts'

/** They touch only Copilot's own state. The steps of a subagent come to the hook like any other. */
const BOOKKEEPING =
  /^(?:(?:read|stop|list)_(?:bash|powershell)|(?:read|write)_agent|list_agents|task|task_complete|skill|sql|update_todo|report_intent|fetch_copilot_cli_documentation)$/

function searchedPaths(tool: string, input: unknown): string[] {
  // A tool ignores the field that is not its own, so neither may hide the other.
  const given = ['path', 'paths'].flatMap((name) => fieldOf(input, name) ?? []).map(String)
  const folders = given.length > 0 ? given : ['.']
  const glob = textIn(input, tool === 'glob' ? 'pattern' : 'glob') ?? ''
  // A pattern can lead out of the folder too.
  return /^[~/\\]|^[A-Za-z]:|\.\./.test(glob) ? [...folders, glob] : folders
}

function changesOf(tool: string, input: unknown, folder: string): FileChange[] {
  if (tool === 'apply_patch') return changesInPatch(textIn(input, 'input', 'patch') ?? String(input), folder)
  const named = textIn(input, 'path')
  if (named === undefined) return []
  const path = resolvePath(folder, named)
  if (tool === 'create') return [{ path, change: 'add', new_text: textIn(input, 'file_text') }]
  return [{ path, change: 'update', old_text: textIn(input, 'old_str'), new_text: textIn(input, 'new_str') }]
}

/** Copilot names keys in braces. An arrow stays, as a word of its own, since its effect is not known. */
function typedText(keys: string): string {
  const typed: string[] = []
  for (const [key] of keys.matchAll(/\{(?:enter|backspace|up|down|left|right)\}|./gis)) {
    const name = key.toLowerCase()
    if (name === '{backspace}') typed.pop()
    else if (name === '{enter}' || key === '\r') typed.push('\n')
    else typed.push(key.length > 1 ? ` ${key} ` : key)
  }
  return typed.join('')
}

/** What a call does, by the name of its tool. One that lacks its usual arguments is judged as an unknown tool. */
export function subjectOf(tool: string, input: unknown, folder: string): Subject {
  const unknown: Subject = { kind: 'tool', input }
  const whole = (path: string) => (path.startsWith('~') ? path : resolvePath(folder, path))
  switch (tool) {
    case 'bash':
    case 'powershell': {
      const command = textIn(input, 'command')
      return command === undefined ? unknown : { kind: 'command', command, cwd: folder }
    }
    case 'write_bash':
    case 'write_powershell': {
      const keys = textIn(input, 'input')
      return keys === undefined ? unknown : { kind: 'command', command: typedText(keys), cwd: folder, isTyped: true }
    }
    case 'create':
    case 'edit':
    case 'apply_patch': {
      const changes = changesOf(tool, input, folder)
      const isInHome = textIn(input, 'path')?.startsWith('~')
      return changes.length > 0 && !isInHome ? { kind: 'edit', changes } : unknown
    }
    case 'view':
    case 'grep':
    case 'rg':
    case 'glob': {
      const paths = searchedPaths(tool, input).map(whole)
      return paths.some((path) => path.startsWith('~')) ? unknown : { kind: 'read', paths }
    }
    case 'web_fetch':
    case 'web_search': {
      const target = textIn(input, 'url', 'query')
      return target === undefined ? unknown : { kind: 'web', target }
    }
    default:
      return BOOKKEEPING.test(tool) ? { kind: 'bookkeeping' } : unknown
  }
}
