import { joinWords } from '../command-words.ts'
import { textParts } from '../transcript/content.ts'
import { plainObservation } from '../transcript/observe.ts'
import type { Action, Observation, Todo } from '../transcript/tools.ts'

type Input = Record<string, unknown>

/** The first of these fields that holds text. Agents spell the same thing many ways. */
function field(input: Input, ...names: string[]): string | undefined {
  return names.map((name) => input[name]).find((value) => typeof value === 'string')
}

const pathIn = (input: Input) => field(input, 'file_path', 'filePath', 'path', 'filename', 'file')

function commandIn(input: Input): string | undefined {
  const { command } = input
  const isWords = Array.isArray(command) && command.every((word) => typeof word === 'string')
  return isWords ? joinWords(command) : field(input, 'command', 'cmd', 'script')
}

function statusOf(written = ''): Todo['status'] {
  if (/^(done|completed?)$/.test(written)) return 'done'
  return written.includes('progress') ? 'in_progress' : 'todo'
}

function todoOf(todo: unknown): Todo {
  const input: Input = Object(todo)
  const title = field(input, 'content', 'title', 'text', 'step') ?? ''
  return { title, status: statusOf(field(input, 'status')) }
}

function editOf(input: Input): Action | undefined {
  const path = pathIn(input)
  const old_str = field(input, 'old_string', 'oldString', 'old_str', 'oldText', 'old')
  const new_str = field(input, 'new_string', 'newString', 'new_str', 'newText', 'new')
  const file_text = field(input, 'content', 'contents', 'file_text', 'text')
  if (path === undefined) return undefined
  if (old_str !== undefined && new_str !== undefined)
    return { kind: 'FileEditorAction', command: 'str_replace', path, old_str, new_str }
  return file_text === undefined ? undefined : { kind: 'FileEditorAction', command: 'create', path, file_text }
}

function when(value: string | undefined, make: (value: string) => Action): Action | undefined {
  return value === undefined ? undefined : make(value)
}

/** A word in the tool's name suggests a kind, and its input must then have that kind's shape. The first fit wins. */
const KINDS: [words: RegExp, make: (input: Input) => Action | undefined][] = [
  [
    /\b(todos?|plan)\b/,
    ({ todos, plan }) => {
      const list = todos ?? plan
      return Array.isArray(list)
        ? { kind: 'TaskTrackerAction', command: 'plan', task_list: list.map(todoOf) }
        : undefined
    },
  ],
  [
    /\b(bash|sh|shell|terminal|exec|execute|execution|command|run)\b/,
    (input) => when(commandIn(input), (command) => ({ kind: 'TerminalAction', command })),
  ],
  [/\b(edit|editor|replace|write|create)\b/, editOf],
  [
    /\b(read|view|cat)\b/,
    (input) => when(pathIn(input), (path) => ({ kind: 'FileEditorAction', command: 'view', path })),
  ],
  [/\b(web|google)\b/, (input) => when(field(input, 'query'), (query) => ({ kind: 'WebSearchAction', query }))],
  [/\b(fetch|webfetch)\b/, (input) => when(field(input, 'url'), (url) => ({ kind: 'WebFetchAction', url }))],
  [
    /\b(glob|find)\b/,
    (input) =>
      when(field(input, 'pattern', 'glob'), (pattern) => ({ kind: 'GlobAction', pattern, path: pathIn(input) })),
  ],
  [
    /\b(grep|rg|search)\b/,
    (input) =>
      when(field(input, 'pattern', 'query'), (pattern) => ({ kind: 'GrepAction', pattern, path: pathIn(input) })),
  ],
  [
    /\b(task|agent|subagent)\b/,
    (input) =>
      when(field(input, 'prompt'), (prompt) => ({
        kind: 'TaskAction',
        prompt,
        description: field(input, 'description'),
      })),
  ],
]

/** The typed action for a tool that is known only by its name and input, so that it reaches the ordinary cards. */
export function classifyCall(name: string, input: unknown): Action | undefined {
  const [, server, tool_name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? []
  if (tool_name) return { kind: 'MCPToolAction', server, tool_name, data: input }
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase()
  const fields: Input = typeof input === 'string' ? { command: input } : Object(input)
  return KINDS.filter(([pattern]) => pattern.test(words)).flatMap(([, make]) => make(fields) ?? [])[0]
}

/** The observation that goes with an action, from a result that is only text. */
export function classifyResult(action: Action | undefined, text: string, is_error: boolean): Observation | undefined {
  const told = { is_error, content: textParts(text) }
  switch (action?.kind) {
    case 'TerminalAction':
      return { kind: 'TerminalObservation', ...told }
    case 'FileEditorAction':
      return { kind: 'FileEditorObservation', ...told, command: action.command, path: action.path }
    case 'GrepAction':
      return { kind: 'GrepObservation', ...told, matches: [] }
    case 'GlobAction':
      return { kind: 'GlobObservation', ...told, files: is_error ? [] : text.split(/\r?\n/).filter(Boolean) }
    default:
      return plainObservation(action, told)
  }
}
