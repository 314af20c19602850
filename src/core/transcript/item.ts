import type { Decision } from '../policy/request.ts'
import type { Refusal } from '../sandbox/refusal.ts'
import type { ActionStage } from '../session/artifacts.ts'
import type { Attachment, Skill } from './entry.ts'
import type { Action, Observation } from './tools.ts'

/** `POSITION.ORDINAL`: the log position of the item's first line, and its place among that line's items. */
export type ItemId = string

interface Common {
  id: ItemId
  /** The step that this happened inside. */
  parent?: ItemId
  /** Milliseconds since the epoch. */
  ts: number
  /** On a preview only: the size of the whole item in characters, which is loaded on demand. */
  fullSize?: number
  /** On a prompt or a notice: names the folder's files as they were just before. */
  checkpoint?: string
}

/** An artifact that main found in a text. Its actions are steps inside that text's item. */
export interface HeldArtifact {
  key: string
  title: string
}

export interface MessageItem extends Common {
  kind: 'user' | 'assistant' | 'thinking'
  text: string
  attachments?: Attachment[]
  skills?: Skill[]
  artifacts?: HeldArtifact[]
}

/** Neighbouring plain lines of one stream. */
export interface OutputItem extends Common {
  kind: 'stdout' | 'stderr' | 'diff'
  text: string
  artifacts?: HeldArtifact[]
}

export interface NoticeItem extends Common {
  kind: 'notice'
  level: 'info' | 'warning' | 'error'
  text: string
  /** What it tells of, if the sandbox refused something outside any step. */
  refusal?: Refusal
  /** The type of the agent that has the session from here on. */
  nextAgent?: string
}

export interface LineCounts {
  added: number
  removed: number
}

export type StepState = 'running' | 'done' | 'failed' | 'denied' | 'interrupted'

export interface StepItem extends Common {
  kind: 'step'
  state: StepState
  toolCallId: string
  toolName: string
  /** Missing when a result came whose call is not in the log. */
  action?: Action
  observation?: Observation
  /** The end of what a running step has printed so far. */
  progress?: string
  decision?: Decision
  /** What the sandbox refused while it ran. */
  refusals?: Refusal[]
  lines?: LineCounts
  background?: boolean
  /** Set on an artifact's action. */
  artifact?: { key: string; stage: ActionStage }
  /** How many items happened inside it. */
  children?: number
  /** From its start, or from its approval, to its result. */
  durationMs?: number
}

export interface Usage {
  /** Input that was not read from the cache. */
  inputTokens: number
  outputTokens: number
  cachedTokens: number
  costUsd: number
}

/** The line that closes a turn. */
export interface TurnItem extends Common {
  kind: 'turn'
  outcome: 'completed' | 'interrupted' | 'failed'
  /** Why it did not complete. */
  text?: string
  durationMs?: number
  usage?: Usage
  /** Those that its edit tools wrote. What its commands did to files is known only to git. */
  files: string[]
}

export type Item = MessageItem | OutputItem | NoticeItem | StepItem | TurnItem

/** A change to the items on screen. Applying one twice, or to a page that already has it, changes nothing. */
export type ItemPatch = { op: 'put'; item: Item } | { op: 'append'; id: ItemId; at: number; text: string }

export function itemId(position: number, ordinal: number): ItemId {
  return `${position}.${ordinal}`
}

export function splitItemId(id: ItemId): [position: number, ordinal: number] {
  const dot = id.indexOf('.')
  return [Number(id.slice(0, dot)), Number(id.slice(dot + 1))]
}

export function compareItemIds(a: ItemId, b: ItemId): number {
  const [positionA, ordinalA] = splitItemId(a)
  const [positionB, ordinalB] = splitItemId(b)
  return positionA - positionB || ordinalA - ordinalB
}
