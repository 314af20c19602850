import { isRecord } from '#core/json.ts'
import type { StepItem } from '#core/transcript/item.ts'
import type { Action, ContentPart, Observation } from '#core/transcript/tools.ts'
import { isKnownKind } from './known-kinds.ts'

/** Any string is a kind, since agents have tools of their own; the known ones are offered for completion. */
export type ActionKind = Action['kind'] | (string & {})
export type ObservationKind = Observation['kind'] | (string & {})

type Unknown<Kind> = { kind: Kind; [field: string]: unknown }

export type ActionOf<Kind extends string> = Kind extends Action['kind'] ? Action & { kind: Kind } : Unknown<Kind>
export type ObservationOf<Kind extends string> = Kind extends Observation['kind']
  ? Observation & { kind: Kind }
  : Unknown<Kind> & { is_error: boolean; content: ContentPart[] }

interface ToolEvent {
  id: string
  /** ISO 8601. */
  timestamp: string
  /** For an MCP tool, its bare name, without the server's. */
  tool_name: string
  tool_call_id: string
}

export interface ActionEvent<Kind extends string = string> extends ToolEvent {
  kind: 'ActionEvent'
  source: 'agent'
  action: ActionOf<Kind>
}

export interface ObservationEvent<Kind extends string = string> extends ToolEvent {
  kind: 'ObservationEvent'
  source: 'environment'
  /** The `id` of its action's event. */
  action_id: string
  observation: ObservationOf<Kind>
}

/** A step, in the shape of OpenHands' events. A running one has no observation; one whose call was lost, no action. */
export interface Events<A extends string = string, O extends string = string> {
  action?: ActionEvent<A>
  observation?: ObservationEvent<O>
}

/** A tool that Signalbox does not know, under the agent's own kind. A known kind promises a shape, so none may pose as one. */
function underOwnKind({ native_kind: kind, data }: { native_kind?: string | null; data?: unknown }) {
  if (!kind || isKnownKind(kind)) return undefined
  if (data === undefined) return { kind }
  return isRecord(data) ? { ...data, kind } : { data, kind }
}

function presentAction(inner: Action): ActionOf<string> {
  return (inner.kind === 'OtherAction' && underOwnKind(inner)) || inner
}

function presentObservation(inner: Observation): ObservationOf<string> {
  const own = inner.kind === 'OtherObservation' && underOwnKind(inner)
  return own ? { ...own, is_error: inner.is_error, content: inner.content } : inner
}

function toolNameOf({ action, observation, toolName }: StepItem): string {
  if (action?.kind === 'MCPToolAction') return action.tool_name
  return observation?.kind === 'MCPToolObservation' ? observation.tool_name : toolName
}

export function eventsOf(step: StepItem): Events {
  const tool = { tool_name: toolNameOf(step), tool_call_id: step.toolCallId }
  const timeAfter = (ms: number) => new Date(step.ts + ms).toJSON()
  return {
    action: step.action && {
      kind: 'ActionEvent',
      id: step.id,
      timestamp: timeAfter(0),
      source: 'agent',
      ...tool,
      action: presentAction(step.action),
    },
    observation: step.observation && {
      kind: 'ObservationEvent',
      id: `${step.id}:result`,
      timestamp: timeAfter(step.durationMs ?? 0),
      source: 'environment',
      action_id: step.id,
      ...tool,
      observation: presentObservation(step.observation),
    },
  }
}

export function neverRan(observation: Observation | undefined): boolean {
  return observation?.kind === 'UserRejectObservation' || observation?.kind === 'AgentErrorObservation'
}

/** The app itself draws a refusal. A visualizer sees such a step as an action without a result. */
export function eventsShown(step: StepItem, whole = eventsOf(step)): Events {
  return neverRan(step.observation) ? { action: whole.action } : whole
}
