import type { DriverEvent } from '../definition.ts'
import type { ResultMessage } from './messages.ts'

// Claude's side of the shared single calls: its own option for an answer that fits a schema.

/** These wait for a person or change the mode, and a single call has room for neither. */
const CONVERSATION_TOOLS = ['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode']

export function singleCallArguments(outputSchema: object | undefined): string[] {
  if (!outputSchema) return []
  return [`--json-schema=${JSON.stringify(outputSchema)}`, `--disallowedTools=${CONVERSATION_TOOLS.join(',')}`]
}

export function structuredAnswer({ structured_output: value }: ResultMessage): DriverEvent[] {
  return value === undefined || value === null ? [] : [{ type: 'structured', value }]
}
