import { textParts } from '#core/transcript/content.ts'
import { plainObservation } from '#core/transcript/observe.ts'
import type { Action, Observation } from '#core/transcript/tools.ts'
import { foundLines, numberedLine } from '../tool-conventions.ts'
import { isStopMarker, type SystemMessageOf } from './messages.ts'
import { type Hunk, partsOf, type ToolResult } from './tool-results.ts'

const HOOK_LEAD = /^PreToolUse:\S+ hook (?:blocking )?error: /
/** For results that carry no reason of their own: a hook's time-out, and all those of older CLIs. */
const REFUSAL = /^(?:PreToolUse[: ]|Permission to use )/
/** How a result starts after a stop, after Signalbox went while it was asked, and after Claude Code itself was ended. */
const STOPS = [
  "The user doesn't want to proceed with this tool use. The tool use was rejected",
  'Tool permission request failed',
  '[Tool call interrupted',
]
/** A refusal in Claude Code's own terminal, with what the user typed. A note for the model may follow that. */
const REFUSED_SAYING = /^[^\n]*the user said:\n(.*?)(?:\n\nNote: The user's next message.*)?$/s

const wordsOfRefusal = ({ isError, text }: ToolResult) => (isError ? REFUSED_SAYING.exec(text)?.[1] : undefined)

type ActionWith<Field extends string> = Extract<Action, Record<Field, unknown>>

export function wasStopped(result: ToolResult): boolean {
  const { meta, details, text, isError } = result
  if (wordsOfRefusal(result) !== undefined) return false
  if (meta?.call_ended?.startsWith('stopped') || meta?.non_execution_kind === 'interrupted') return true
  return (
    details?.interrupted === true || (isError && (isStopMarker(text) || STOPS.some((lead) => text.startsWith(lead))))
  )
}

/** A tool's result in the vocabulary that the cards know. */
export function observationOf(action: Action | undefined, result: ToolResult): Observation {
  const words = wordsOfRefusal(result)
  if (words !== undefined)
    return { kind: 'UserRejectObservation', is_error: true, content: textParts(words), rejection_source: 'user' }
  // What Claude Code tells the model about a stop is of no use to the person who stopped it.
  if (wasStopped(result)) return ran(action, { ...result, isError: false, text: '', content: [] })
  return (result.isError && notRun(result)) || ran(action, result)
}

function notRun({ meta, text, content }: ToolResult): Observation | undefined {
  if (meta?.input_invalid || meta?.call_ended === 'target_unavailable') {
    return { kind: 'AgentErrorObservation', is_error: true, content }
  }
  const refused = meta?.permission_decision?.decision === 'reject' || meta?.non_execution_kind || REFUSAL.test(text)
  if (!refused) return undefined
  return {
    kind: 'UserRejectObservation',
    is_error: true,
    content: textParts(text.replace(HOOK_LEAD, '')),
    rejection_source: meta?.refused_by ?? (text.startsWith('PreToolUse') ? 'hook' : 'user'),
  }
}

function ran(action: Action | undefined, result: ToolResult): Observation {
  const { details, isError, text } = result
  const told = { is_error: isError, content: result.content }
  // On success, this only tells the model to carry on.
  const quiet = isError ? told : { is_error: false, content: [] }
  switch (action?.kind) {
    case 'TerminalAction':
      return commandOutput(action.command, result)
    case 'FileEditorAction':
      return fileOutcome(action, result)
    case 'GrepAction': {
      const matches = isError ? [] : grepFiles(result, action.path)
      return { kind: 'GrepObservation', ...told, ...searched(action, result), matches, include_pattern: action.include }
    }
    case 'GlobAction': {
      const files = isError ? [] : (details?.filenames ?? foundLines(text))
      return { kind: 'GlobObservation', ...told, ...searched(action, result), files }
    }
    case 'TaskAction':
      return {
        kind: 'TaskObservation',
        is_error: isError,
        content: details?.content ? partsOf(details.content) : result.content,
        task_id: details?.agentId,
        subagent: action.subagent_type,
        status: details?.status,
      }
    case 'QuestionAction':
      return { kind: 'QuestionObservation', ...(details?.answers ? quiet : told), answers: details?.answers ?? {} }
    default:
      return plainObservation(action, told) ?? { kind: 'OtherObservation', ...told }
  }
}

function commandOutput(command: string, result: ToolResult): Observation {
  const { isError, text, details } = result
  const base = { kind: 'TerminalObservation', command, is_error: isError } as const
  if (isError) {
    const [lead = '', code, timedOut] = /^Exit code (-?\d+)\n?(Command timed out after .*\n?)?/.exec(text) ?? []
    const exit_code = code === undefined ? undefined : Number(code)
    return { ...base, content: textParts(text.slice(lead.length)), exit_code, timeout: timedOut !== undefined }
  }
  const images = result.content.filter((part) => part.type === 'image')
  const output = details ? [details.stdout, details.stderr].filter(Boolean).join('\n') : text
  const silent = images.length > 0 || /^\(\w+ completed with no output\)$/.test(output)
  // Claude Code calls some other codes a success, such as grep's for no match, and then does not say which.
  const exit_code = details?.returnCodeInterpretation || wasStopped(result) ? undefined : 0
  return { ...base, content: silent ? images : textParts(output), exit_code }
}

function fileOutcome({ command, path }: ActionWith<'path'> & ActionWith<'command'>, result: ToolResult): Observation {
  const { isError, details, text, content } = result
  const base = { kind: 'FileEditorObservation', command, path, is_error: isError } as const
  if (isError) return { ...base, content }
  if (command === 'view') {
    const numbered = numberedLines(text, details?.file?.totalLines)
    return { ...base, content: numbered === undefined ? content : textParts(numbered) }
  }
  const created = details?.type === 'create' || text.startsWith('File created')
  return { ...base, content: [], prev_exist: !created, diff: unifiedDiff(path, details?.structuredPatch ?? []) }
}

function numberedLines(text: string, totalLines: number | undefined): string | undefined {
  const lines = text.split('\n').map((line) => ({ line, lead: /^ *(\d+)[\t→]/.exec(line) }))
  if (!lines[0]?.lead) return undefined
  // Claude Code numbers the nothing that follows a file's last line feed.
  const last = lines.at(-1)
  if (last?.lead?.[0] === last?.line && Number(last?.lead?.[1]) >= (totalLines ?? 0)) lines.pop()
  return lines
    .map(({ line, lead }) => (lead?.[1] ? numberedLine(lead[1], line.slice(lead[0].length)) : line))
    .join('\n')
}

function unifiedDiff(path: string, hunks: Hunk[]): string | undefined {
  if (hunks.length === 0) return undefined
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ])
  return `--- ${path}\n+++ ${path}\n${body.join('\n')}\n`
}

function searched(action: ActionWith<'pattern'>, { details }: ToolResult) {
  const truncated = details?.truncated ?? details?.appliedLimit !== undefined
  return { pattern: action.pattern, search_path: action.path, truncated }
}

/** Unless it was asked for files, Grep reports only lines: `PATH:LINE:TEXT`, `PATH:COUNT`, or no path for one file. */
function grepFiles({ details, text }: ToolResult, searchPath: string | null | undefined): string[] {
  if (details?.filenames?.length) return details.filenames
  if (/^Found \d+ files?\b/.test(text)) return foundLines(text)
  if (searchPath && /^\d+[:-]/.test(text)) return [searchPath]
  return [...new Set(text.split('\n').flatMap((line) => /^((?:[A-Z]:)?[^:]+):\d+(?::|$)/.exec(line)?.[1] ?? []))]
}

/** The end of a step that went on in the background. `printed` is its output from before it went there. */
export function backgroundObservation(
  action: Action,
  printed: string,
  { status, summary = '', task_id, output_file }: SystemMessageOf<'task_notification'>,
): Observation {
  const is_error = status === 'failed'
  // A stopped task's summary is only its title.
  const report = status === 'stopped' ? '' : summary
  if (action.kind === 'TaskAction') {
    const subagent = action.subagent_type
    return { kind: 'TaskObservation', is_error, content: textParts(report), task_id, subagent, status }
  }
  const lines = [printed, report, output_file && `Its whole output is in ${output_file}`]
  const content = textParts(lines.filter(Boolean).join('\n'))
  if (action.kind !== 'TerminalAction') return { kind: 'OtherObservation', is_error, content }
  const code = /exit code (-?\d+)\)?$/.exec(report)?.[1]
  const exit_code = code === undefined ? undefined : Number(code)
  return { kind: 'TerminalObservation', is_error, content, command: action.command, exit_code }
}
