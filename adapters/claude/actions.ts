import type { Action } from '#core/transcript/tools.ts'
import { MCP_NAME, viewRange } from '../tool-conventions.ts'
import { changesIn, readToolCall } from './tool-inputs.ts'

/** A tool call in the vocabulary that the cards know. */
export function actionOf(name: string, input: unknown): Action {
  const [, server, tool_name] = MCP_NAME.exec(name) ?? []
  if (tool_name) return { kind: 'MCPToolAction', tool_name, server, data: input }

  const other: Action = { kind: 'OtherAction', data: input }
  const call = readToolCall(name, input)
  switch (call.name) {
    case 'Bash':
    case 'PowerShell': {
      const { command, timeout } = call.input
      return { kind: 'TerminalAction', command, timeout: timeout && timeout / 1000 }
    }
    case 'Monitor':
      return call.input.command === undefined ? other : { kind: 'TerminalAction', command: call.input.command }
    case 'Read': {
      const { file_path: path, offset, limit } = call.input
      return { kind: 'FileEditorAction', command: 'view', path, view_range: viewRange(offset, limit) }
    }
    case 'Write':
      return { kind: 'FileEditorAction', command: 'create', path: call.input.file_path, file_text: call.input.content }
    case 'Edit': {
      const { file_path: path, old_string: old_str, new_string: new_str } = call.input
      return { kind: 'FileEditorAction', command: 'str_replace', path, old_str, new_str }
    }
    case 'MultiEdit':
    case 'NotebookEdit':
      return { kind: 'PatchAction', changes: changesIn(call) }
    case 'Grep':
      return { kind: 'GrepAction', pattern: call.input.pattern, path: call.input.path, include: call.input.glob }
    case 'Glob':
      return { kind: 'GlobAction', ...call.input }
    case 'Agent':
    case 'Task':
      return { kind: 'TaskAction', ...call.input }
    case 'Skill':
      return { kind: 'InvokeSkillAction', name: call.input.skill }
    case 'WebFetch':
      return { kind: 'WebFetchAction', ...call.input }
    case 'WebSearch':
      return { kind: 'WebSearchAction', ...call.input }
    case 'AskUserQuestion':
      return { kind: 'QuestionAction', ...call.input }
    case 'ExitPlanMode':
      return { kind: 'PlanAction', plan: call.input.plan ?? '', path: call.input.planFilePath }
    case 'unknown':
    case 'unreadable':
      return other
  }
}
