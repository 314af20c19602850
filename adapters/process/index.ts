import { type Framing, frame } from '#core/framing.ts'
import { plainText } from '#core/transcript/plain-text.ts'
import type { AgentDefinition, Driver, DriverContext, DriverEvent } from '../definition.ts'
import { createEntryEvents } from '../entry-events.ts'

export interface LineOptions {
  framing?: Framing
  /** An addon's parser reads its output. */
  isParsed?: boolean
  /** That parser ends every turn. Without this, it is only known from its first `result` on. */
  turns?: boolean
}

const NO_PARSER = 'Its parser was ended or removed, so nothing can tell when this turn ends. See the Addons page.'

/** Until a parser ends its turns, a command is at work for as long as it lives, and takes a line whenever one comes. */
function createDriver(context: DriverContext, { framing = 'text', turns = false, ...options }: LineOptions): Driver {
  const events = createEntryEvents()
  const nothing = () => {}
  let isParsed = options.isParsed ?? false
  let hasTurns = isParsed && turns
  let isInTurn = false
  let hasPrinted = false
  let hasExited = false
  if (!hasTurns) context.emit({ type: 'background', count: 1 })

  function emit(event: DriverEvent): void {
    // The exit ends the turn, or the next prompt would go to the process that is gone.
    if (!hasExited || event.type !== 'turn-ended') context.emit(event)
  }

  function beforeResult(): void {
    if (!isInTurn) emit({ type: 'turn-started' })
    if (!hasTurns) emit({ type: 'background', count: 0 })
    hasTurns = true
    isInTurn = false
  }

  function loseTurns(): void {
    hasTurns = false
    if (isInTurn) emit({ type: 'failed', failure: { kind: 'other', message: NO_PARSER }, fatal: true })
    else emit({ type: 'background', count: 1 })
  }

  return {
    prompt(text) {
      context.write(frame(framing, text))
      isInTurn = hasTurns
      hasPrinted = false
      if (!hasTurns) emit({ type: 'turn-ended', outcome: 'completed' })
    },

    receive(text) {
      hasPrinted ||= text.trim() !== ''
      // Artifacts are carried out, so they are read from the agent's own words and never from a parser's.
      emit({ type: 'saying', delta: `${text}\n` })
      if (!isParsed) emit({ type: 'said', text })
    },

    receiveParsed({ entries, isParsing, isLast }) {
      for (const entry of entries) {
        const isResult = entry.kind === 'result' && entry.parentKey === undefined
        if (isResult && isLast) isInTurn = false
        else if (isResult) beforeResult()
        // The run is over, so only what was spent and whether it failed still count.
        for (const event of events.read(entry)) {
          if (!isLast || event.type === 'usage' || event.type === 'failed') emit(event)
        }
      }
      if (isLast) return
      if (hasExited) events.endMessage().forEach(emit)
      isParsed = isParsing
      if (hasTurns && !isParsing) loseTurns()
    },

    progress() {
      if (!hasTurns) return undefined
      if (!isInTurn) return 'ended'
      return hasPrinted ? 'answering' : 'silent'
    },

    dispose() {
      hasExited = true
      events.endMessage().forEach(emit)
    },

    interrupt: nothing,
    setMode: nothing,
    setModel: nothing,
  }
}

/** Any command: prompts go to its stdin, and each line that it prints is shown as it is, or as a parser reads it. */
export function createProcessAdapter(
  { args, ...program }: Pick<AgentDefinition, 'id' | 'name' | 'command'> & { args: string[] },
  options: LineOptions = {},
): AgentDefinition {
  return {
    ...program,
    conversational: false,
    format: plainText,
    launch: () => ({ args }),
    createDriver: (context) => createDriver(context, options),
  }
}
