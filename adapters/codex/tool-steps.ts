import { textParts } from '#core/transcript/content.ts'
import type { Action, ContentPart, Observation } from '#core/transcript/tools.ts'
import { partsOfBlock } from '../content-block.ts'
import { fileChangeOf } from './changes.ts'
import type { ToolItem, ToolItemOf } from './items.ts'
import { scriptOf } from './script.ts'

/** Codex reports a refused MCP call as one that failed. */
const MCP_REFUSAL = /^user (?:rejected|cancelled) MCP tool call/

export function actionOf(tool: ToolItem): Action {
  switch (tool.type) {
    case 'commandExecution':
      return { kind: 'TerminalAction', command: scriptOf(tool.command) }
    case 'fileChange':
      return { kind: 'PatchAction', changes: tool.changes.map(fileChangeOf) }
    case 'mcpToolCall':
      return { kind: 'MCPToolAction', tool_name: tool.tool, server: tool.server, data: tool.arguments }
    case 'webSearch':
      if (tool.action?.url) return { kind: 'WebFetchAction', url: tool.action.url }
      return { kind: 'WebSearchAction', query: tool.query }
    case 'imageView':
      return { kind: 'FileEditorAction', command: 'view', path: tool.path }
    case 'imageGeneration':
      return { kind: 'OtherAction', native_kind: tool.type, data: { prompt: tool.revisedPrompt } }
    case 'collabAgentToolCall':
      return {
        kind: 'OtherAction',
        native_kind: tool.type,
        data: { agents: tool.receiverThreadIds, message: tool.prompt },
      }
  }
}

export function observationOf(tool: ToolItem): Observation {
  const isRefused =
    tool.status === 'declined' || (tool.type === 'mcpToolCall' && MCP_REFUSAL.test(tool.error?.message ?? ''))
  if (isRefused) return { kind: 'UserRejectObservation', is_error: true, content: [] }
  const is_error = tool.status === 'failed'
  switch (tool.type) {
    case 'commandExecution':
      return {
        kind: 'TerminalObservation',
        is_error,
        content: textParts(tool.aggregatedOutput),
        exit_code: tool.exitCode,
      }
    case 'fileChange':
      return {
        kind: 'PatchObservation',
        is_error,
        content: textParts(is_error ? 'The patch could not be applied.' : ''),
      }
    case 'mcpToolCall':
      return { kind: 'MCPToolObservation', is_error, content: mcpContentOf(tool), tool_name: tool.tool }
    case 'webSearch': {
      const found = tool.results.map(({ title, url }) => (title ? `${title}\n${url}` : url)).join('\n\n')
      return {
        kind: tool.action?.url ? 'WebFetchObservation' : 'WebSearchObservation',
        is_error,
        content: textParts(found),
      }
    }
    case 'imageView':
      return { kind: 'FileEditorObservation', is_error, content: [], command: 'view', path: tool.path }
    case 'imageGeneration':
      return { kind: 'OtherObservation', is_error, content: textParts(tool.savedPath ?? '') }
    case 'collabAgentToolCall':
      return { kind: 'OtherObservation', is_error, content: [] }
  }
}

function mcpContentOf({ result, error }: ToolItemOf<'mcpToolCall'>): ContentPart[] {
  if (!result) return textParts(error?.message ?? '')
  const parts = result.content.flatMap(partsOfBlock)
  return parts.length > 0 || !result.structuredContent ? parts : textParts(JSON.stringify(result.structuredContent))
}
