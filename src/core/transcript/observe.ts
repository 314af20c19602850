import type { Action, ContentPart, Observation } from './tools.ts'

/** The observation for a tool whose result is only what it told the model, whichever agent ran it. */
export function plainObservation(
  action: Action | undefined,
  told: { is_error: boolean; content: ContentPart[] },
): Observation | undefined {
  // On success, some tools only tell the model to carry on.
  const quiet = told.is_error ? told : { is_error: false, content: [] }
  switch (action?.kind) {
    case 'PatchAction':
      return { kind: 'PatchObservation', ...quiet }
    case 'TaskAction':
      return { kind: 'TaskObservation', ...told, subagent: action.subagent_type }
    case 'MCPToolAction':
      return { kind: 'MCPToolObservation', ...told, tool_name: action.tool_name }
    case 'InvokeSkillAction':
      return { kind: 'InvokeSkillObservation', ...told, skill_name: action.name }
    case 'TaskTrackerAction':
      return { kind: 'TaskTrackerObservation', ...quiet, task_list: action.task_list }
    case 'WebFetchAction':
      return { kind: 'WebFetchObservation', ...told }
    case 'WebSearchAction':
      return { kind: 'WebSearchObservation', ...told }
    case 'PlanAction':
      return { kind: 'OtherObservation', ...quiet }
    default:
      return undefined
  }
}
