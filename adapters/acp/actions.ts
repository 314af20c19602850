import type { Action, Todo } from '#core/transcript/tools.ts'
import { listOf } from '../lenient.ts'
import { MCP_NAME, todoStatus, viewRange } from '../tool-conventions.ts'
import type { Call } from './calls.ts'
import { type PlanEntry, planEntry } from './messages.ts'
import { changesIn, commandOf, fieldOf, numberIn, pathOf, textIn } from './tool-inputs.ts'

const todoList = listOf(planEntry)

/** Gemini sends no input; its titles hold a pattern or a skill's name in quotes, and an MCP tool's arguments. */
const QUOTED = /^'(.*?)'(?: (?:in|within) .*)?$|^"([^"]*)"/s
const CALL_TITLE = /^([\w.-]+)\((.*)\)$/s

export function todosIn(entries: PlanEntry[]): Todo[] {
  return entries
    .filter(({ status }) => status !== 'cancelled')
    .map(({ content, status }) => ({ title: content, status: todoStatus(status) }))
}

function quotedIn(title: string): string | undefined {
  const found = QUOTED.exec(title)
  return found?.[1] ?? found?.[2]
}

function read(call: Call): Action | undefined {
  const path = pathOf(call)
  if (path === undefined) return undefined
  const view_range = viewRange(numberIn(call.input, 'offset'), numberIn(call.input, 'limit'))
  return { kind: 'FileEditorAction', command: 'view', path, view_range }
}

function search(call: Call): Action {
  const { input, name = '', title } = call
  const pattern = textIn(input, 'pattern', 'query') ?? quotedIn(title) ?? title
  if (/web/i.test(name)) return { kind: 'WebSearchAction', query: pattern }
  const path = textIn(input, 'path')
  if (/^(?:glob|list|ls)/i.test(name) || title.startsWith('Finding files')) return { kind: 'GlobAction', pattern, path }
  return { kind: 'GrepAction', pattern, path, include: textIn(input, 'include', 'glob') }
}

function web({ input, title }: Call): Action {
  const query = textIn(input, 'query')
  const url = textIn(input, 'url')
  if (url === undefined && query !== undefined) return { kind: 'WebSearchAction', query }
  return { kind: 'WebFetchAction', url: url ?? title, prompt: textIn(input, 'prompt') }
}

function mcp({ name = '', namedByTitle, title, input, mcp: told }: Call): Action | undefined {
  const [, titled, args] = CALL_TITLE.exec(title) ?? []
  const action = (server: string | undefined, tool_name: string | undefined): Action | undefined =>
    tool_name ? { kind: 'MCPToolAction', server, tool_name, data: input ?? args } : undefined

  if (told) return action(told.server_name, told.tool_name)
  if (titled && name.startsWith('mcp_') && name.endsWith(`_${titled}`)) {
    return action(name.slice('mcp_'.length, -titled.length).replace(/^_+|_+$/g, ''), titled)
  }
  // opencode writes SERVER_TOOL; of its own tools, only those for plan mode look like that.
  const opencode = namedByTitle && !name.startsWith('plan_') ? /^([^_]+)_(.+)$/.exec(name) : null
  const [, server, tool] = MCP_NAME.exec(name) ?? opencode ?? []
  return action(server, tool)
}

/** The tools that the protocol has no kind for. */
function byName(call: Call): Action | undefined {
  const { input, title } = call
  switch (call.name?.toLowerCase()) {
    case 'todowrite':
    case 'write_todos': {
      // Without the list, a to-do step would empty the session's plan.
      const todos = fieldOf(input, 'todos')
      if (!Array.isArray(todos)) return undefined
      return { kind: 'TaskTrackerAction', command: 'plan', task_list: todosIn(todoList.parse(todos)) }
    }
    case 'skill':
    case 'activate_skill':
      return { kind: 'InvokeSkillAction', name: textIn(input, 'name', 'skill') ?? quotedIn(title) ?? title }
    case 'task':
    case 'invoke_agent':
      return {
        kind: 'TaskAction',
        prompt: textIn(input, 'prompt') ?? '',
        subagent_type: textIn(input, 'subagent_type'),
        description: textIn(input, 'description') ?? (title || 'a task'),
      }
    case 'websearch':
      return web(call)
    default:
      return mcp(call)
  }
}

function byKind(call: Call): Action | undefined {
  // Qwen Code takes an MCP tool's kind from what its server claims.
  if (MCP_NAME.test(call.name ?? '')) return mcp(call)
  switch (call.kind) {
    case 'execute':
      return { kind: 'TerminalAction', command: commandOf(call) ?? call.title }
    case 'read':
      // To Copilot a search is a read.
      return textIn(call.input, 'pattern') === undefined ? read(call) : search(call)
    case 'edit':
    case 'delete':
    case 'move': {
      const changes = changesIn(call)
      return changes.length > 0 ? { kind: 'PatchAction', changes } : undefined
    }
    case 'search':
      return search(call)
    case 'fetch':
      return web(call)
    case 'switch_mode': {
      const plan = textIn(call.input, 'plan') ?? call.blocks[0]?.text
      return plan ? { kind: 'PlanAction', plan } : undefined
    }
    default:
      return call.diffs.length > 0 ? { kind: 'PatchAction', changes: changesIn(call) } : byName(call)
  }
}

/** A tool call in the vocabulary that the cards know. */
export function actionOf(call: Call): Action {
  return byKind(call) ?? { kind: 'OtherAction', native_kind: call.kind, title: call.title, data: call.input }
}
