import type { ItemId } from '../transcript/item.ts'

/** Room for a pasted stack trace. */
export const MAX_SEARCH_CHARS = 10_000

/** What a piece of text is. The index stores these names. */
export const KINDS = ['prompt', 'reply', 'thought', 'command', 'output', 'diff', 'path', 'input', 'notice'] as const
export type Kind = (typeof KINDS)[number]

export interface SearchQuery {
  text: string
  session?: string
  /** Sessions in this folder or below it. */
  folder?: string
  agent?: string
  kinds?: Kind[]
}

/** A match, with the text around it. */
export interface Excerpt {
  kind: Kind
  /** From 1, within the command, output or message that has it. */
  line: number
  before: string
  match: string
  after: string
}

/** An item that has the text. The excerpt is of its first match of a kind that was asked for. */
export interface Hit extends Excerpt {
  session: string
  item: ItemId
  /** The items that it happened inside, the outermost first. */
  parents: ItemId[]
  inside?: 'a subagent' | 'an artifact'
  ts: number
  /** For a step: its command, path or tool. */
  step?: string
  /** The item's matches of every kind, and which of them this is, from 0. */
  matches: number
  nth: number
}

/** What one slice of a search found. */
export interface Found {
  hits: Hit[]
  done: boolean
  /** Why other hosts have dropped out of the search. */
  problems?: string[]
}
