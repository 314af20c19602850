import type { Action, Observation } from '#core/transcript/tools.ts'

type Stem<Kind> = Kind extends `${infer Name}${'Action' | 'Observation'}` ? Name : never

/** The compiler keeps this in step with the schemas, which the page does not load. */
const STEMS: Record<Stem<Action['kind'] | Observation['kind']>, true> = {
  AgentError: true,
  ExecuteBash: true,
  FileEditor: true,
  Finish: true,
  Glob: true,
  Grep: true,
  InvokeSkill: true,
  MCPTool: true,
  Other: true,
  Patch: true,
  Plan: true,
  Question: true,
  StrReplaceEditor: true,
  Task: true,
  TaskTracker: true,
  Terminal: true,
  Think: true,
  UserReject: true,
  WebFetch: true,
  WebSearch: true,
}

export function isKnownKind(kind: string): boolean {
  return Object.hasOwn(STEMS, kind.replace(/(?:Action|Observation)$/, ''))
}
