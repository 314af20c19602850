import { textOf, textParts } from '#core/transcript/content.ts'
import { plainObservation } from '#core/transcript/observe.ts'
import type { Action, ContentPart, Observation } from '#core/transcript/tools.ts'
import { partsOfBlock } from '../content-block.ts'
import { foundLines, numberedLine } from '../tool-conventions.ts'
import type { Call } from './calls.ts'
import { fieldOf, geminiPlaceOf, numberIn, textIn } from './tool-inputs.ts'

/** Tool content is Markdown to some agents, which then fence it. */
const FENCED = /^(`{3,20})\w*\n(.*)\n\1\n?$/s
/** `PATH:LINE:TEXT`, or opencode's `PATH:` above a file's matches. */
const MATCHED_FILE = /^((?:[A-Z]:)?[^\s:][^:]*):(?:\d+:|$)/

/** Copilot ends a command's output with this. */
const SHELL_FOOTER = /\n?<shellId: \S+ completed with exit code (-?\d+)>$/

function contentOf(call: Call): ContentPart[] {
  if (call.blocks.length > 0) return geminiPlaceOf(call) ? [] : call.blocks.flatMap(partsOfBlock)
  const { output } = call
  if (typeof output === 'string') return textParts(output)
  const streams = [textIn(output, 'stdout'), textIn(output, 'stderr')].filter(Boolean).join('\n')
  return textParts(textIn(output, 'output', 'aggregated_output', 'error', 'content', 'message') ?? streams)
}

/** What a command has printed so far. */
export function outputOf(call: Call): string {
  // Qwen Code's content is a report for the model, with the output somewhere in it.
  const bare = fieldOf(call.output, 'type') === 'shell_result' ? textIn(call.output, 'output') : undefined
  const text = bare ?? textOf(contentOf(call)).replace(SHELL_FOOTER, '')
  return text === '(no output)' ? '' : (FENCED.exec(text)?.[2] ?? text)
}

function exitCodeOf({ output }: Call): number | undefined {
  const inFooter = SHELL_FOOTER.exec(textIn(output, 'content') ?? '')?.[1]
  if (inFooter !== undefined) return Number(inFooter)
  return numberIn(output, 'exit_code', 'exitCode') ?? numberIn(fieldOf(output, 'metadata'), 'exit')
}

/** Lines are numbered only when the agent says where they start. */
function fileContent(call: Call): ContentPart[] {
  const display = fieldOf(call.output, 'metadata', 'display')
  const text = textIn(display, 'text')
  const first = numberIn(display, 'lineStart')
  if (text === undefined || first === undefined) return contentOf(call)
  const lines = text.split('\n').map((line, index) => numberedLine(first + index, line))
  return textParts(lines.join('\n'))
}

function found(action: Action & { kind: 'GrepAction' | 'GlobAction' }, call: Call) {
  const is_error = call.status === 'failed'
  const content = contentOf(call)
  const truncated = fieldOf(call.output, 'metadata', 'truncated') === true
  return {
    search: { is_error, content, truncated, pattern: action.pattern, search_path: action.path },
    lines: is_error ? [] : foundLines(textOf(content)),
  }
}

export function rejectionOf(call: Call): Observation {
  return { kind: 'UserRejectObservation', is_error: true, content: contentOf(call) }
}

/** A finished call's result in the vocabulary that the cards know. */
export function observationOf(action: Action, call: Call): Observation {
  const is_error = call.status === 'failed'
  const told = { is_error, content: contentOf(call) }
  switch (action.kind) {
    case 'TerminalAction': {
      return {
        kind: 'TerminalObservation',
        is_error,
        command: action.command,
        content: textParts(outputOf(call)),
        exit_code: exitCodeOf(call),
      }
    }
    case 'FileEditorAction':
      return { kind: 'FileEditorObservation', is_error, command: 'view', path: action.path, content: fileContent(call) }
    case 'GrepAction': {
      const { search, lines } = found(action, call)
      const matches = [...new Set(lines.flatMap((line) => MATCHED_FILE.exec(line)?.[1] ?? []))]
      return { kind: 'GrepObservation', ...search, matches, include_pattern: action.include }
    }
    case 'GlobAction': {
      const { search, lines } = found(action, call)
      return { kind: 'GlobObservation', ...search, files: lines }
    }
    default:
      return (
        plainObservation(action, told) ?? {
          kind: 'OtherObservation',
          ...told,
          native_kind: call.kind,
          data: told.content.length > 0 ? undefined : call.output,
        }
      )
  }
}
