import { isRecord } from '#core/json.ts'
import type { PermissionRequest, Subject } from '#core/policy/request.ts'
import type { RunOptions } from '../definition.ts'
import { changesIn, readToolCall, type ToolCall } from './tool-inputs.ts'

/**
 * Tools that touch nothing but Claude's own state. What a subagent or a skill goes on to do is judged step by step, and
 * a skill's inline commands are switched off. If Claude asks about one of these, it is judged as an unknown tool.
 */
const BOOKKEEPING = new Set([
  'Agent',
  'Task',
  'Skill',
  'ToolSearch',
  'EnterPlanMode',
  'TodoWrite',
  'TaskCreate',
  'TaskUpdate',
  'TaskGet',
  'TaskList',
  'TaskOutput',
  'TaskStop',
  'BashOutput',
  'KillShell',
  'ListAgents',
  'CronList',
  'ScheduleWakeup',
  'ListMcpResourcesTool',
  'ReportFindings',
  'StructuredOutput',
])

// Only plainly named Markdown files, so that no spelling of a path leads out of their folder.
const PLAN_FILE = /^plans\/[\p{L}\p{N}_-]+\.md$/u
const MEMORY_FILE = /^projects\/[\p{L}\p{N}_-]+\/memory\/[\p{L}\p{N}_-]+\.md$/u

export interface ToolUse {
  tool: string
  input: unknown
  toolCallId: string | undefined
  /** Claude's working directory, which follows its shell. */
  cwd: string
}

/** Throws when a known tool's input cannot be read: a command that is not seen must not pass as a mere tool. */
export function requestFor(use: ToolUse, env: RunOptions['env']): PermissionRequest {
  const { tool, toolCallId } = use
  // An isolated subagent gets a new worktree and branch, or a machine in the cloud.
  const isIsolated = isRecord(use.input) && Boolean(use.input.isolation)
  if (BOOKKEEPING.has(tool) && !isIsolated) return { tool, toolCallId, subject: { kind: 'bookkeeping' } }
  const call = readToolCall(tool, use.input)
  const description = 'input' in call && 'description' in call.input ? call.input.description : undefined
  const request = { tool, toolCallId, subject: subjectOf(call, use, env), ...(description && { description }) }
  return tool === 'EnterWorktree' ? { ...request, movesSession: true } : request
}

function subjectOf(call: ToolCall, { tool, input, cwd }: ToolUse, env: RunOptions['env']): Subject {
  switch (call.name) {
    case 'Bash':
    case 'PowerShell':
    case 'Monitor': {
      const { command } = call.input
      return command === undefined ? { kind: 'tool', input } : { kind: 'command', command, cwd }
    }
    case 'Write':
    case 'Edit':
    case 'MultiEdit':
    case 'NotebookEdit': {
      const changes = changesIn(call)
      return changes.every(({ path }) => isOwnFile(path, PLAN_FILE, env))
        ? { kind: 'bookkeeping' }
        : { kind: 'edit', changes }
    }
    case 'Read':
      return { kind: 'read', paths: [call.input.file_path] }
    case 'Grep':
      return { kind: 'read', paths: [call.input.path ?? cwd] }
    case 'Glob':
      return { kind: 'read', paths: globPaths(call.input.pattern, call.input.path ?? cwd) }
    case 'WebFetch':
      return { kind: 'web', target: call.input.url }
    case 'WebSearch':
      return { kind: 'web', target: call.input.query }
    case 'AskUserQuestion':
      return { kind: 'question', questions: call.input.questions }
    case 'ExitPlanMode':
      return { kind: 'plan', plan: call.input.plan ?? '' }
    case 'unreadable':
      throw new Error(`The input of ${tool} could not be read.`)
    default:
      return { kind: 'tool', input }
  }
}

/** A pattern can itself lead out of the folder that is searched. */
function globPaths(pattern: string, folder: string): string[] {
  if (/^(?:[A-Za-z]:)?[\\/]/.test(pattern)) return [folder, pattern]
  return pattern.includes('..') ? [folder, `${folder}/${pattern}`] : [folder]
}

/** Whether a path is such a file within Claude's own folder. */
function isOwnFile(path: string, place: RegExp, env: RunOptions['env']): boolean {
  const home = env.USERPROFILE || env.HOME
  const config = env.CLAUDE_CONFIG_DIR || (home && `${home.replace(/[\\/]$/, '')}/.claude`)
  if (!config) return false
  const slashed = (text: string) => (config.startsWith('/') ? text : text.replaceAll('\\', '/'))
  const folder = `${slashed(config).replace(/\/$/, '')}/`
  return slashed(path).startsWith(folder) && place.test(slashed(path).slice(folder.length))
}

/** Claude keeps notes for its later sessions without asking. */
export function isMemoryEdit(subject: Subject, env: RunOptions['env']): boolean {
  return subject.kind === 'edit' && subject.changes.every(({ path }) => isOwnFile(path, MEMORY_FILE, env))
}
