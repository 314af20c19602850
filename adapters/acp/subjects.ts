import type { PermissionRequest, Subject } from '#core/policy/request.ts'
import { siteOf } from '#core/policy/rules.ts'
import { resolvePath } from '#core/shell/paths.ts'
import { actionOf } from './actions.ts'
import { type Call, toolNameOf } from './calls.ts'
import { commandOf, geminiPlaceOf, textIn } from './tool-inputs.ts'

/** Tools that touch nothing but the agent's own state. A subagent is not one, since its steps may never reach us, nor is a skill that an agent asks about. */
const BOOKKEEPING = new Set(['todowrite', 'todoread', 'write_todos'])

/** The policy lets a read of no paths pass, so a step that names none is judged as an unknown tool. */
function subjectOf(call: Call, folder: string): Subject {
  const action = actionOf(call)
  const unknown: Subject = { kind: 'tool', input: call.input ?? call.title }
  const reading = (path: string): Subject => ({ kind: 'read', paths: [...new Set([path, ...call.paths])] })
  switch (action.kind) {
    case 'TerminalAction': {
      const cwd = textIn(call.input, 'workdir', 'cwd', 'directory') ?? geminiPlaceOf(call)?.cwd
      return { kind: 'command', command: action.command, cwd: cwd === undefined ? folder : resolvePath(folder, cwd) }
    }
    case 'PatchAction': {
      // A file that is named without a diff may be changed too.
      const shown = new Set(action.changes.flatMap(({ path, moved_to }) => [path, moved_to]))
      const others = call.paths.filter((path) => !shown.has(path)).map((path) => ({ path, change: 'update' as const }))
      return { kind: 'edit', changes: [...action.changes, ...others] }
    }
    case 'FileEditorAction':
      return reading(action.path)
    case 'GrepAction':
    case 'GlobAction': {
      const path = action.path ?? call.paths[0]
      return path === undefined ? unknown : reading(path)
    }
    case 'WebFetchAction': {
      // Gemini gives only the start of its instructions. With no address in them, a rule for searches would cover it.
      const fetching = { kind: 'web', target: action.url } as const
      return siteOf(fetching) === null ? unknown : fetching
    }
    case 'WebSearchAction':
      return { kind: 'web', target: action.query }
    case 'PlanAction':
      return { kind: 'plan', plan: action.plan }
    default:
      return call.kind === 'other' && BOOKKEEPING.has(call.name ?? '') ? { kind: 'bookkeeping' } : unknown
  }
}

export function requestFor(call: Call, folder: string): PermissionRequest {
  const description = textIn(call.input, 'description') ?? geminiPlaceOf(call)?.description
  // A title such as "find the bug" reads like a harmless command, so no mode may pass it in the real one's place.
  const unseen = call.kind === 'execute' && commandOf(call) === undefined
  return {
    tool: toolNameOf(call),
    toolCallId: call.id,
    subject: subjectOf(call, folder),
    ...(description && { description }),
    ...(unseen && { insisted: true }),
  }
}
