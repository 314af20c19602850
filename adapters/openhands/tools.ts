import { z } from 'zod'
import { textParts } from '#core/transcript/content.ts'
import { type Action, action, type FileChange, type Observation, observation } from '#core/transcript/tools.ts'
import { listOf, maybe, maybeFlag, maybeText } from '../lenient.ts'
import { content, imagePart } from './content.ts'
import { type EventOf, type Payload, readJson } from './events.ts'

// Core's vocabulary is OpenHands' own, so most tools need only their defaults filled in. Whatever does not fit
// becomes an `Other` kind that carries all of its data.

/** The exit code of a command that was still running when OpenHands stopped waiting for it. */
const TIMED_OUT = -1

const todos = listOf(
  z.object({ title: z.string(), notes: maybeText, status: z.enum(['todo', 'in_progress', 'done']).catch('todo') }),
)

const outcome = z.object({
  content,
  is_error: maybeFlag,
  // Older releases: the text is in `output` or `message`, and `error` is a flag or the error's own text.
  output: maybeText,
  message: maybeText,
  error: maybe(z.union([z.boolean(), z.string()])),
  screenshot_data: maybeText,
})

/** A code that a script wrote as text must not turn a failure into a success. */
const exitCode = maybe(
  z.number().or(
    z
      .string()
      .regex(/^-?\d{1,10}$/)
      .transform(Number),
  ),
)

const exit = z.object({
  exit_code: exitCode,
  timeout: maybeFlag,
  metadata: maybe(z.object({ exit_code: exitCode })),
})

const commit = z.object({
  changes: z.record(
    z.string(),
    z.object({
      type: z.enum(['add', 'update', 'delete']),
      old_content: maybeText,
      new_content: maybeText,
      move_path: maybeText,
    }),
  ),
})

function actionFields(native: Payload, toolName: string): object {
  switch (native.kind) {
    case 'MCPToolAction':
      return { tool_name: toolName, data: native.data ?? {} }
    case 'TaskTrackerAction':
      return { command: native.command ?? 'view', task_list: todos.parse(native.task_list) }
    case 'PlanningFileEditorAction':
      return { kind: 'FileEditorAction' }
    default:
      return {}
  }
}

export function actionOf({ action: native, tool_call }: EventOf<'ActionEvent'>, toolName: string): Action {
  if (!native) {
    // The model's call was not valid, so there is only what it wrote.
    const written = tool_call?.arguments
    return { kind: 'OtherAction', data: typeof written === 'string' ? (readJson(written) ?? written) : (written ?? {}) }
  }
  const { kind, ...data } = native
  const known = action.safeParse({ ...native, ...actionFields(native, toolName) }).data
  return known && known.kind !== 'OtherAction' ? known : { kind: 'OtherAction', native_kind: kind, data }
}

function outcomeOf(native: Payload): Pick<Observation, 'content' | 'is_error'> {
  const { content, is_error, output, message, error, screenshot_data } = outcome.parse(native)
  const text = output || message || ''
  const parts = content.length > 0 ? content : textParts(text)
  if (typeof error === 'string' && error !== text) parts.push(...textParts(error))
  if (screenshot_data) parts.push(imagePart(screenshot_data))
  return { content: parts, is_error: Boolean(is_error || error) }
}

function exitOf(native: Payload): object {
  const { exit_code, timeout, metadata } = exit.parse(native)
  // In the metadata, -1 is also the default for a command that never ran.
  const code = exit_code ?? (metadata?.exit_code === TIMED_OUT ? undefined : metadata?.exit_code) ?? null
  return { exit_code: code, timeout: timeout === true || code === TIMED_OUT }
}

function observationFields(native: Payload, toolName: string): object {
  switch (native.kind) {
    case 'TerminalObservation':
    case 'ExecuteBashObservation':
      return exitOf(native)
    case 'MCPToolObservation':
      return { tool_name: native.tool_name ?? toolName }
    case 'TaskTrackerObservation':
      return { task_list: todos.parse(native.task_list) }
    case 'GrepObservation':
      return { matches: native.matches ?? [] }
    case 'GlobObservation':
      return { files: native.files ?? [] }
    case 'PlanningFileEditorObservation':
      return { kind: 'FileEditorObservation' }
    case 'ApplyPatchObservation':
      return patchOf(native) ? { kind: 'PatchObservation' } : {}
    default:
      return {}
  }
}

export function observationOf(native: Payload, toolName: string): Observation {
  const result = outcomeOf(native)
  const known = observation.safeParse({ ...native, ...result, ...observationFields(native, toolName) }).data
  if (known && known.kind !== 'OtherObservation') return known
  const { kind, content: _content, screenshot_data: _screenshot, ...data } = native
  const contentWasRead = result.content.length > 0
  return { kind: 'OtherObservation', native_kind: kind, ...result, data: contentWasRead ? data : native }
}

/** What `apply_patch` did. Its action holds a patch in a dialect of its own, but its result holds the files. */
export function patchOf(native: Payload): Action | undefined {
  const applied = native.kind === 'ApplyPatchObservation' ? commit.safeParse(native.commit).data : undefined
  if (!applied) return undefined
  const changes = Object.entries(applied.changes).map(
    ([path, file]): FileChange => ({
      path,
      change: file.type,
      moved_to: file.move_path,
      old_text: file.old_content,
      new_text: file.new_content,
    }),
  )
  return { kind: 'PatchAction', changes }
}
