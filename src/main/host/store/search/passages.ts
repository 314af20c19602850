import { stripVTControlCharacters } from 'node:util'
import type { Kind } from '#core/search/query.ts'
import { changesOf } from '#core/transcript/changes.ts'
import { textOf } from '#core/transcript/content.ts'
import type { Item, StepItem } from '#core/transcript/item.ts'
import type { Action, Observation } from '#core/transcript/tools.ts'

const PICTURE = /^data:[\w/+.-]+;base64,/
const INLINE_MARKS = new RegExp(
  [
    /`(?<code>[^`\n]+)`/,
    /\\(?<sign>[!-/:-@[-`{-~])/,
    /\[(?<label>[^[\]\n]*)\]\([^()\s]*\)/,
    /\*\*|~~|`/,
    /\*(?!\s)(?<starred>[^*\n]+)(?<!\s)\*/,
    // It may hold underscores, so only a bound keeps the time linear.
    /\b(?<mark>__?)(?![\s_])(?<underscored>.{1,200}?)(?<!\s)\k<mark>\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
)

/** Code and an escaped sign are drawn as they are, and a link or an emphasis as its text. */
function asDrawn(markdown: string): string {
  return markdown.replace(INLINE_MARKS, (...match) => {
    const { code, sign, label, starred, underscored }: Partial<Record<string, string>> = match.at(-1)
    return code ?? sign ?? asDrawn(label ?? starred ?? underscored ?? '')
  })
}

/** A stretch of an item's text. No match reaches from one into the next. */
export interface Passage {
  kind: Kind
  text: string
  /** Of Markdown: the text without its inline marks, as someone would type what they see. */
  drawn?: string
}

type Draft = [Kind, string | null | undefined]

/** Every key and value in a tool's own data, one a line. It keeps its own stack, since JSON may nest without limit. */
function linesOf(data: unknown): string {
  const lines: string[] = []
  for (const stack = [data]; stack.length > 0; ) {
    const value = stack.pop()
    if (typeof value === 'object' && value !== null) {
      const parts: unknown[] = Array.isArray(value) ? value : Object.entries(value)
      for (const part of parts.toReversed()) stack.push(part)
    } else if (value !== null && value !== undefined && !PICTURE.test(String(value))) lines.push(String(value))
  }
  return lines.join('\n')
}

const input = (...values: unknown[]): Draft[] => [['input', linesOf(values)]]

function asked(action: Action): Draft[] {
  switch (action.kind) {
    case 'TerminalAction':
    case 'ExecuteBashAction':
      return [['command', action.command]]
    case 'FileEditorAction':
    case 'StrReplaceEditorAction':
      return action.command === 'view' ? [['path', action.path]] : []
    case 'PatchAction':
      return []
    case 'GrepAction':
      return [...input(action.pattern, action.include), ['path', action.path]]
    case 'GlobAction':
      return [...input(action.pattern), ['path', action.path]]
    case 'TaskAction':
      return input(action.description, action.subagent_type, action.prompt)
    case 'MCPToolAction':
      return input(action.server, action.tool_name, action.data)
    case 'InvokeSkillAction':
      return input(action.name)
    case 'TaskTrackerAction':
      return input(action.task_list.map(({ title, notes }) => [title, notes]))
    case 'WebFetchAction':
      return input(action.url, action.prompt)
    case 'WebSearchAction':
      return input(action.query)
    case 'ThinkAction':
      return [['thought', action.thought]]
    case 'FinishAction':
      return [['reply', action.message]]
    case 'PlanAction':
      return [['reply', action.plan]]
    case 'QuestionAction':
      return input(action.questions.map(({ question, options }) => [question, options.map(Object.values)]))
    case 'OtherAction':
      return input(action.title, action.data)
  }
}

/** What a result holds apart from its text. */
function told(result: Observation, text: string, action: Action | undefined): Draft[] {
  switch (result.kind) {
    case 'TerminalObservation':
    case 'ExecuteBashObservation':
      return action ? [] : [['command', result.command]]
    case 'FileEditorObservation':
    case 'StrReplaceEditorObservation':
      return action || result.command !== 'view' ? [] : [['path', result.path]]
    case 'GrepObservation':
    case 'GlobObservation': {
      const printed = new Set(text.split('\n'))
      const paths = 'files' in result ? result.files : result.matches
      return [['output', paths.filter((path) => !printed.has(path)).join('\n')]]
    }
    case 'QuestionObservation':
      return [['prompt', Object.values(result.answers).join('\n')]]
    case 'OtherObservation':
      return text === '' ? [['output', linesOf(result.data)]] : []
    default:
      return []
  }
}

function ofStep({ action, observation, progress, toolName, decision }: StepItem): Draft[] {
  const changes = changesOf(action, observation)
  const text = observation ? textOf(observation.content) : ''
  // An edit that worked says so, and repeats its path or its lines.
  const isEcho = changes.length > 0 && !observation?.is_error
  return [
    ...(action?.kind === 'OtherAction' && !action.title ? input(toolName) : []),
    ...(action ? asked(action) : []),
    ...changes.flatMap(({ path, moved_to, diff, old_text, new_text }): Draft[] => [
      ['path', path],
      ['path', moved_to],
      ['diff', diff || old_text],
      ['diff', diff ? null : new_text],
    ]),
    ...(observation ? told(observation, text, action) : []),
    ['output', isEcho ? null : text || progress],
    ['notice', decision?.reason && text.includes(decision.reason) ? null : decision?.reason],
  ]
}

function draftsOf(item: Item): Draft[] {
  switch (item.kind) {
    case 'user':
      return [['prompt', item.text], ...input(item.skills?.map(({ name, content }) => [name, content]))]
    case 'assistant':
      return [['reply', item.text]]
    case 'thinking':
      return [['thought', item.text]]
    case 'stdout':
    case 'stderr':
      return [['output', item.text]]
    case 'diff':
      return [['diff', item.text]]
    case 'notice':
    case 'turn':
      return [['notice', item.text]]
    case 'step':
      return ofStep(item)
  }
}

/** All of an item's text, as a person reads it: without colours, and with one kind of line end. */
export function passagesOf(item: Item): Passage[] {
  return draftsOf(item).flatMap(([kind, raw]) => {
    if (!raw) return []
    const text = (raw.includes('\x1b') ? stripVTControlCharacters(raw) : raw).replaceAll('\r\n', '\n')
    const drawn = kind === 'reply' || kind === 'thought' ? asDrawn(text) : text
    return [{ kind, text, drawn: drawn.length < text.length ? drawn : undefined }]
  })
}
