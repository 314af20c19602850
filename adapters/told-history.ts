import { addUsage, NO_USAGE } from '#core/session/session.ts'
import type { Attachment, Entry, Format, Parser } from '#core/transcript/entry.ts'
import type { Usage } from '#core/transcript/item.ts'
import type { ToolUpdate } from './acp/messages.ts'
import { createToolSteps } from './acp/tool-steps.ts'
import { damagedLine, readHistoryLine } from './history-line.ts'
import { type Outcome, turnEntry } from './turn-ending.ts'

// Gemini and opencode keep much the same things, in different words. Each has a function that says what one of its
// records tells, and both the transcript and the import are built on that.

export type Happening =
  | { kind: 'prompt'; text: string; images: string[] }
  /** A later one with the same key takes its place. */
  | { kind: 'assistant' | 'thinking'; text: string; key?: string }
  | { kind: 'notice'; text: string; level?: 'info' | 'warning' | 'error' }
  | { kind: 'tool'; call: ToolUpdate; wasStopped?: boolean }
  /** The turn ends this way, unless the agent goes on. */
  | { kind: 'ending'; ending: Outcome }

/** What one record tells. */
export interface Told {
  /** The same for the same record in any copy of the history. */
  key: string
  /** Milliseconds since the epoch; `NaN` if the record gives a time that cannot be read. */
  ts?: number
  happenings: Happening[]
  spent?: Usage
  model?: string
  nativeId?: string
  folder?: string
  /** A name that the conversation was given. */
  name?: string
  /** The record's kind, if Signalbox cannot read that kind. */
  unknown?: string
}

/** Gives `undefined` for what is not one of the agent's records. */
export type Teller = (record: unknown) => Told | undefined

interface Turn {
  ts: string
  ending: Outcome
}

/** Neither agent marks the end of a turn. One whose last word is no answer was cut short. */
const UNANSWERED: Outcome = { outcome: 'interrupted' }

function createParser(tell: Teller): Parser {
  const steps = createToolSteps()
  let spent = NO_USAGE
  let turn: Turn | undefined

  function closeTurn(): Entry[] {
    const entries = turn ? [turnEntry({ ...turn.ending, usage: spent }, turn.ts)] : []
    turn = undefined
    spent = NO_USAGE
    return entries
  }

  function entriesOf(happening: Happening, ts: string): Entry[] {
    switch (happening.kind) {
      case 'prompt': {
        const attachments = happening.images.map((url): Attachment => ({ kind: 'image', url }))
        return [{ kind: 'user', ts, text: happening.text, ...(attachments.length > 0 && { attachments }) }]
      }
      case 'assistant':
      case 'thinking':
        return [{ ...happening, ts }]
      case 'notice':
        return [{ ...happening, kind: 'system', ts }]
      case 'tool':
        return steps.update(happening.call, happening.wasStopped ?? false, ts)
      case 'ending':
        return []
    }
  }

  function inConversation(happening: Happening, ts: string): Entry[] {
    const before = happening.kind === 'prompt' ? closeTurn() : []
    if (happening.kind === 'ending') turn = { ts, ending: happening.ending }
    else if (happening.kind === 'assistant') turn = { ts, ending: { outcome: 'completed' } }
    else if (happening.kind !== 'notice') turn = { ts, ending: UNANSWERED }
    return [...before, ...entriesOf(happening, ts)]
  }

  /** What a subagent was asked is in its step. */
  function inStep(happening: Happening, ts: string, parentKey: string): Entry[] {
    return happening.kind === 'prompt' ? [] : entriesOf(happening, ts).map((entry) => ({ ...entry, parentKey }))
  }

  return {
    parse(line, _stream, ts) {
      const read = readHistoryLine(line)
      if (!read) return [damagedLine(ts)]
      const told = tell(read.record)
      if (!told) return []
      const step = read.subagent?.step
      const entries = told.happenings.flatMap((each) => (step ? inStep(each, ts, step) : inConversation(each, ts)))
      if (told.spent) spent = addUsage(spent, told.spent)
      return entries
    },
    flush: closeTurn,
  }
}

export function toldFormat(id: string, version: number, tell: Teller): Format {
  return { id, version, imported: true, createParser: () => createParser(tell) }
}
